// Values on a regular grid, from files with a line for each of its points.
#pragma once

#include <memory>

#include "mesh/geometry/mesh.hpp"
#include "miniapp/io/files/text_file.hpp"
#include "miniapp/io/parallel/pages.hpp"

namespace starsem::io {

/// Interpolates linearly along each axis, and is constant beyond its ends.
struct Grid {
  static constexpr int most_values = 5;
  static constexpr std::size_t brick_cells = 16;

  mesh::Bounds bounds{};
  std::array<std::size_t, 3> counts{1, 1, 1};
  int values_per_point = 0;
  std::vector<double> values;  ///< x fastest
  /// Or else they are in bricks of so many cells a side, each with all its points, which are read
  /// as they are needed. The bricks are in the same order as their points.
  std::shared_ptr<Pages<std::vector<double>>> bricks;

  std::size_t points_of_brick(std::size_t axis) const {
    return std::min(counts[axis], brick_cells + 1);
  }
  std::size_t bricks_along(std::size_t axis) const {
    return std::max<std::size_t>(1, (counts[axis] + brick_cells - 2) / brick_cells);
  }

  struct Corner {
    const double* values;
    double weight;
  };

  /// Of the cell around a position.
  std::array<Corner, 8> corners_at(const mesh::Point& position) const;
  std::array<double, most_values> at(const mesh::Point& position) const;
  /// Of two that are as near, the one at the lower z, and at the higher x and y.
  mesh::Point nearest_point(const mesh::Point& position) const;
  /// But for rounding. An axis with one point covers everything.
  bool covers(const mesh::Bounds& region) const;
};

/// Puts the values of a line, which starts with its position, at that point of the grid. No other
/// line may have taken it.
void enter_point(Grid& grid, std::vector<bool>& is_taken, const TextFile& file, int dimensions,
                 std::span<const double> values);
/// The first two or three words of a line.
mesh::Point position_on(const TextFile& file, int dimensions);

/// Lines of x, y and the elevation, in any order.
Grid read_elevations(const Path& path);

}  // namespace starsem::io
