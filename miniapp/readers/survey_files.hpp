// SPECFEM3D's files of sources and stations.
#pragma once

#include <optional>
#include <vector>

#include "mesh/element.hpp"
#include "miniapp/io/files.hpp"

namespace starsem::io {

/// Where a file puts a point.
struct Whereabouts {
  double north, east;  ///< in degrees or in metres
  double vertical;     ///< a depth in the file's unit, or z
  std::string place;   ///< in the file
};

struct ListedSource {
  Whereabouts where{};
  double shift = 0;
  double duration = 0;  ///< the half duration, or a Ricker's frequency
  std::optional<Sym3<double>> moment{};
  mesh::Point force{};
  double factor = 0;  ///< the force's size, with its sign
  int function = 0;   ///< of a force, by SPECFEM3D's number
  std::string function_file{};
  std::optional<double> date{};  ///< of the header, in seconds since 1970
};

/// A CMTSOLUTION or a FORCESOLUTION, in SI units with x east and y north. With `has_functions`,
/// each source ends with the name of a file.
std::vector<ListedSource> read_source_file(const Path& path, bool has_functions);

/// One value on each line, for each step.
std::vector<double> read_source_function(const Path& path, std::int64_t steps);

struct ListedStation {
  std::string name;  ///< NET.STA
  Whereabouts where;
};

std::vector<ListedStation> read_station_file(const Path& path);

/// x and y on WGS84, in a zone that is negative in the south; in zone 0, they are metres already.
mesh::Point project(const Whereabouts& where, int utm_zone);

}  // namespace starsem::io
