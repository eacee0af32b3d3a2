// SPECFEM3D's CMTSOLUTION and FORCESOLUTION, and the source time functions that they name.
#pragma once

#include "miniapp/io/tables/survey_files.hpp"

namespace starsem::io {

/// The axes of a moment's components: up, south, east; north, east, down; or north, west, up.
enum class Convention : std::uint8_t { use, ned, nwu };

struct ListedSource {
  Whereabouts where{};
  double shift = 0;
  double duration = 0;  ///< the half duration, or a Ricker's frequency
  std::optional<Sym3<double>> moment{};
  mesh::Point force{};
  double factor = 0;                 ///< the force's size, with its sign
  std::optional<double> function{};  ///< of a force, by SPECFEM3D's number; old files have none
  std::string function_file{};
  std::optional<double> date{};  ///< of the header, in seconds since 1970
};

/// In SI units, with x east and y north. With `has_functions`, each source ends with the name of a
/// file.
std::vector<ListedSource> read_source_file(const Path& path, Convention convention,
                                           bool has_functions);

/// A value for each step: the first lines of a text file, or the record of a file *.bin.
std::vector<double> read_source_function(const Path& path, std::int64_t steps);

}  // namespace starsem::io
