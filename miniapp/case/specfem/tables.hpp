// The tables of the TOML case that a Par_file stands for.
#pragma once

#include <toml++/toml.h>

#include "miniapp/io/tables/par_file.hpp"

namespace starsem::io {

/// That of a text mesh or of the mesher's files, within a case's folder.
std::optional<Path> mesh_folder_in(const Path& folder);
Path tomography_folder(const ParFile& given);
toml::table translate_mesh(const ParFile& given, const Path& folder);

toml::table translate_boundaries(const ParFile& given);
toml::table translate_pml(const ParFile& given, const Path& mesh_folder);

/// The materials, unless they are simply those of the mesh.
std::optional<toml::array> translate_model(const ParFile& given, const Path& folder,
                                           const toml::table& mesh);
bool has_anisotropy(const ParFile& given);
toml::table translate_attenuation(const ParFile& given, std::vector<std::string>& warnings);

/// The folders of the simultaneous runs, such as run0001; or for a single run, one empty name.
std::vector<std::string> runs_of(const ParFile& given);
toml::array translate_runs(const ParFile& given, const Path& folder,
                           std::vector<std::string>& warnings);

toml::table translate_source(const ParFile& given, const Path& run);
toml::table translate_stations(const ParFile& given, const Path& folder, const Path& run);
toml::table translate_plane_wave(const ParFile& given, const Path& folder);
bool is_of_noise(const ParFile& given);
toml::table translate_noise(const Path& folder, const toml::table& time);

toml::table translate_output(const ParFile& given);
toml::table translate_movies(const ParFile& given, std::vector<std::string>& warnings);

}  // namespace starsem::io
