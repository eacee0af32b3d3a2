// The tables of the TOML case that a Par_file stands for.
#pragma once

#include <toml++/toml.h>

#include "miniapp/io/tables/par_file.hpp"

namespace starsem::io {

toml::table translate_mesh(const ParFile& given, const Path& folder);

toml::table translate_boundaries(const ParFile& given);
toml::table translate_pml(const ParFile& given, const Path& mesh_folder);

/// The materials, unless they are simply those of the mesh.
std::optional<toml::array> translate_model(const ParFile& given, const Path& folder,
                                           const toml::table& mesh);
toml::table translate_attenuation(const ParFile& given);

toml::table translate_source(const ParFile& given, const char* vertical);
toml::table translate_plane_wave(const ParFile& given, const Path& folder);
toml::table translate_noise(const Path& folder, const toml::table& time);

toml::table translate_output(const ParFile& given);
toml::table translate_movies(const ParFile& given, std::vector<std::string>& warnings);

}  // namespace starsem::io
