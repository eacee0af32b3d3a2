// Values on a regular grid, from files with a line for each of its points.
#pragma once

#include "mesh/mesh.hpp"
#include "miniapp/io/files.hpp"

namespace starsem::io {

/// Interpolates linearly along each axis, and is constant beyond its ends.
struct Grid {
  static constexpr int most_values = 5;

  mesh::Bounds bounds{};
  std::array<std::size_t, 3> counts{1, 1, 1};
  int values_per_point = 0;
  std::vector<double> values;  ///< x fastest

  std::array<double, most_values> at(const mesh::Point& position) const;
  /// But for rounding. An axis with one point covers everything.
  bool covers(const mesh::Bounds& region) const;
};

/// Lines of x, y and the elevation, in any order.
Grid read_elevations(const Path& path);

/// SPECFEM3D's tomography format. The values are vp, vs, the density, and perhaps 1/Qp and 1/Qs.
Grid read_tomography(const Path& path);

}  // namespace starsem::io
