#include "miniapp/io/tables/grids.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "starsem/error.hpp"

namespace starsem::io {
namespace {

using mesh::Point;

/// In units of the grid's spacing, from its first point.
double steps_along(const Grid& grid, const Point& x, int axis) {
  if (grid.counts[axis] == 1) return 0;
  return (x[axis] - grid.bounds.low[axis]) / (grid.bounds.high[axis] - grid.bounds.low[axis]) *
         static_cast<double>(grid.counts[axis] - 1);
}

}  // namespace

Point position_on(const TextFile& file, int dimensions) {
  const Point x{file.number(0), file.number(1), dimensions == 3 ? file.number(2) : 0};
  if (mesh::length(x) > max_coordinate)
    file.refuse(fmt::format("the point is not within {:g} m", max_coordinate));
  return x;
}

void enter_point(Grid& grid, std::vector<bool>& is_taken, const TextFile& file, int dimensions,
                 std::span<const double> values) {
  const Point x = position_on(file, dimensions);
  std::size_t point = 0;
  for (int axis = 2; axis >= 0; --axis) {
    const double steps = steps_along(grid, x, axis);
    const bool is_on_grid = std::abs(steps - std::round(steps)) < 0.02 && steps > -0.5 &&
                            steps < static_cast<double>(grid.counts[axis]) - 0.5;
    if (!is_on_grid) {
      file.refuse(fmt::format(
          "its {} is not one of {} evenly spaced from {} to {}; resample the data on a regular "
          "grid",
          "xyz"[axis], grid.counts[axis], grid.bounds.low[axis], grid.bounds.high[axis]));
    }
    point = point * grid.counts[axis] + std::lround(steps);
  }
  if (is_taken[point]) file.refuse("this point of the grid is listed twice");
  is_taken[point] = true;
  grid.values_per_point = static_cast<int>(values.size());
  grid.values.resize(is_taken.size() * values.size());
  std::ranges::copy(values, &grid.values[point * values.size()]);
}

Point Grid::nearest_point(const Point& position) const {
  Point nearest = position;
  for (int axis = 0; axis < 3; ++axis) {
    if (counts[axis] == 1) continue;
    const double steps = std::round(steps_along(*this, position, axis) + (axis < 2 ? 1e-6 : -1e-6));
    nearest[axis] = std::lerp(bounds.low[axis], bounds.high[axis],
                              steps / static_cast<double>(counts[axis] - 1));
  }
  return nearest;
}

std::array<Grid::Corner, 8> Grid::corners_at(const Point& position) const {
  std::array<double, 3> share{};
  std::array<std::size_t, 3> stride{};
  std::size_t first = 0;
  std::size_t brick = 0;
  for (std::size_t axis = 0, size = values_per_point, row = 1; axis < 3; ++axis) {
    if (counts[axis] == 1) continue;
    const auto last = static_cast<double>(counts[axis] - 1);
    const double steps =
        std::clamp(steps_along(*this, position, static_cast<int>(axis)), 0.0, last);
    const auto cell = static_cast<std::size_t>(std::min(std::floor(steps), last - 1));
    share[axis] = steps - static_cast<double>(cell);
    stride[axis] = size;
    first += (bricks ? cell % brick_cells : cell) * size;
    size *= bricks ? points_of_brick(axis) : counts[axis];
    brick += cell / brick_cells * row;
    row *= bricks_along(axis);
  }
  const std::vector<double>& held = bricks ? (*bricks)[brick] : values;
  std::array<Corner, 8> corners{};
  for (int corner = 0; corner < 8; ++corner) {
    double weight = 1;
    std::size_t offset = first;
    for (int axis = 0; axis < 3; ++axis) {
      const bool is_high = (corner >> axis & 1) != 0;
      weight *= is_high ? share[axis] : 1 - share[axis];
      offset += is_high ? stride[axis] : 0;
    }
    corners[corner] = {&held[offset], weight};
  }
  return corners;
}

std::array<double, Grid::most_values> Grid::at(const Point& position) const {
  std::array<double, most_values> sum{};
  for (const auto& [own, weight] : corners_at(position)) {
    for (int v = 0; v < values_per_point; ++v) sum[v] += weight * own[v];
  }
  return sum;
}

bool Grid::covers(const mesh::Bounds& region) const {
  for (int axis = 0; axis < 3; ++axis) {
    if (steps_along(*this, region.low, axis) < -0.02 ||
        steps_along(*this, region.high, axis) > static_cast<double>(counts[axis]) - 0.98)
      return false;
  }
  return true;
}

Grid read_elevations(const Path& path) {
  std::vector<Point> points;
  for (TextFile file(path, max_list_bytes, ","); file.next();) {
    file.require_words(3, "x, y and the elevation");
    points.push_back(position_on(file, 2));
  }
  Grid grid;
  grid.bounds = mesh::Bounds::of(points);
  for (const int axis : {0, 1}) {
    std::ranges::sort(points, {}, [&](const Point& x) { return x[axis]; });
    const double rounding = 1e-6 * (grid.bounds.high[axis] - grid.bounds.low[axis]);
    for (std::size_t i = 1; i < points.size(); ++i)
      grid.counts[axis] += points[i][axis] - points[i - 1][axis] > rounding ? 1 : 0;
  }
  if (std::min(grid.counts[0], grid.counts[1]) < 2 ||
      grid.counts[0] * grid.counts[1] != points.size()) {
    throw InputError(fmt::format(
        "{}: its {} points, with {} values of x and {} of y, fill no grid; is it cut short?",
        path.string(), points.size(), grid.counts[0], grid.counts[1]));
  }
  std::vector<bool> is_taken(points.size());
  for (TextFile file(path, max_list_bytes, ","); file.next();)
    enter_point(grid, is_taken, file, 2, std::array{position_on(file, 3).z});
  return grid;
}

}  // namespace starsem::io
