// A SPECFEM3D directory, as the TOML case that it stands for.
#pragma once

#include <toml++/toml.h>

#include "miniapp/io/files/files.hpp"

namespace starsem::io {

/// From DATA/Par_file; paths are relative to `folder`. A setting that would change the result and
/// that StarSEM lacks throws an InputError, and one that only asks for other files adds a warning.
/// `chosen` may have another `path` or `tomography` of the mesh, which the other tables then
/// follow.
toml::table translate_par_file(const Path& folder, const toml::table& chosen,
                               std::vector<std::string>& warnings);

/// What a Par_file says that a case does not.
struct SpecfemWishes {
  bool has_noise = false, has_kernels = false, has_anisotropic_kernels = false;
};

SpecfemWishes wishes_of(const Path& folder);

/// The [[material]] entries for a mesh's nummaterial_velocity_file.
toml::array translate_materials(const Path& mesh_folder, const Path& tomography_folder,
                                bool attenuates, bool is_anisotropic = false);

}  // namespace starsem::io
