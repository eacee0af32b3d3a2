// SPECFEM3D's file of stations, and the places that its files give.
#pragma once

#include <optional>
#include <vector>

#include "mesh/geometry/mesh.hpp"
#include "miniapp/io/files/files.hpp"

namespace starsem::io {

/// Where a file puts a point.
struct Whereabouts {
  double north, east;  ///< in degrees or in metres
  double vertical;     ///< a depth in the file's unit, or z
  std::string place;   ///< in the file
};

struct ListedStation {
  std::string name;  ///< NET.STA
  Whereabouts where;
};

/// A name that comes again gets a number, as in XX.A_02.
std::vector<ListedStation> read_station_file(const Path& path);

/// x and y on WGS84, in a zone that is negative in the south; in zone 0, they are metres already.
mesh::Point project(const Whereabouts& where, int utm_zone);
/// Its inverse, in a zone that is not 0: the latitude and the longitude.
std::array<double, 2> degrees_in(int utm_zone, const mesh::Point& x);
/// The same as a point of a grid: the longitude, within 180° of the grid's, the latitude, and z.
mesh::Point unproject(const mesh::Point& position, int utm_zone, const mesh::Bounds& near);

}  // namespace starsem::io
