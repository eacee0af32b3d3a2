#include "mesh/generators/globe.hpp"

#include <algorithm>
#include <numbers>
#include <set>

namespace starsem::mesh {
namespace {

using std::numbers::pi;

constexpr int chunks = 6;

/// The axes of space along a chunk's ξ, η and ζ, which are right-handed.
struct Facing {
  explicit Facing(int grid)
      : is_positive(grid <= 3),
        xi((grid + (is_positive ? 0 : 1)) % 3),
        eta((grid + (is_positive ? 1 : 0)) % 3),
        zeta((grid - 1) % 3) {}

  bool is_positive;
  int xi, eta, zeta;
};

GridIndex corner_offset(GlobalId corner) {
  return {corner % 2 * 2, corner / 2 % 2 * 2, corner / 4 * 2};
}

}  // namespace

GlobeMesh::GlobeMesh(GlobalId side, const std::vector<Shell>& shells)
    : side_(side), levels_{{cube_share * shells[0].top, 0}} {
  std::vector<int> costs;
  for (int s = 0; s < std::ssize(shells); ++s) {
    const Level bottom = levels_.back();
    for (int layer = 1; layer <= shells[s].layers; ++layer) {
      const double t = static_cast<double>(layer) / shells[s].layers;
      levels_.push_back({(1 - t) * bottom.of_cube, std::lerp(bottom.of_sphere, shells[s].top, t)});
      shell_of_layer_.push_back(s);
      costs.push_back(shells[s].cost);
    }
  }
  partition_.add_grid(side, std::vector(side, shells[0].cost));
  for (int chunk = 0; chunk < chunks; ++chunk) partition_.add_grid(side, costs);
}

GlobalId GlobeMesh::element_count() const {
  return side_ * side_ * (side_ + chunks * std::ssize(shell_of_layer_));
}

Bounds GlobeMesh::bounds() const { return {-radius() * Point{1, 1, 1}, radius() * Point{1, 1, 1}}; }

/// Elements are numbered sheet by sheet: those of the cube, and then those of each layer's chunks.
GlobeMesh::Cell GlobeMesh::cell_of(GlobalId id) const {
  const GlobalId sheet = id / (side_ * side_);
  if (sheet < side_) return {0, {id % side_, id / side_ % side_, sheet}};
  return {static_cast<int>(1 + (sheet - side_) % chunks),
          {id % side_, id / side_ % side_, (sheet - side_) / chunks}};
}

GlobalId GlobeMesh::id_of(const Cell& cell) const {
  const auto [i, j, k] = cell.index;
  return i + side_ * (j + side_ * (cell.grid == 0 ? k : side_ + chunks * k + cell.grid - 1));
}

int GlobeMesh::shell_of(GlobalId id) const {
  const Cell cell = cell_of(id);
  return cell.grid == 0 ? 0 : shell_of_layer_[cell.index[2]];
}

/// Elements span equal angles.
Point GlobeMesh::direction(const Cell& cell, const Point& r) const {
  const auto along = [&](int axis) {
    const double halves = static_cast<double>(2 * cell.index[axis] + 1 - side_) + r[axis];
    return std::tan(halves * pi / 4 / static_cast<double>(side_));
  };
  if (cell.grid == 0) return {along(0), along(1), along(2)};
  const Facing facing(cell.grid);
  Point q{};
  q[facing.xi] = along(0);
  q[facing.eta] = along(1);
  q[facing.zeta] = facing.is_positive ? 1 : -1;
  return q;
}

GlobeMesh::Level GlobeMesh::level_at(const Cell& cell, double zeta) const {
  if (cell.grid == 0) return levels_[0];
  const Level& low = levels_[cell.index[2]];
  const Level& high = levels_[cell.index[2] + 1];
  return {std::lerp(low.of_cube, high.of_cube, (1 + zeta) / 2),
          std::lerp(low.of_sphere, high.of_sphere, (1 + zeta) / 2)};
}

Point GlobeMesh::position(GlobalId id, const Point& r) const {
  const Cell cell = cell_of(id);
  const Point q = direction(cell, r);
  const Level level = level_at(cell, r.z);
  return (cell.grid == 0 ? level.of_cube : level.of_cube + level.of_sphere / length(q)) * q;
}

Frame<double> GlobeMesh::tangents(GlobalId id, const Point& r) const {
  const Cell cell = cell_of(id);
  const Point q = direction(cell, r);
  const Level level = level_at(cell, r.z);
  const double shrink = cell.grid == 0 ? 0 : 1 / length(q);
  const auto across = [&](int axis) {
    Point slope = (-level.of_sphere * shrink * shrink * shrink * q[axis]) * q;
    slope[axis] += level.of_cube + level.of_sphere * shrink;
    return ((1 + q[axis] * q[axis]) * pi / 4 / static_cast<double>(side_)) * slope;
  };
  if (cell.grid == 0) return {across(0), across(1), across(2)};
  const Facing facing(cell.grid);
  const Level low = level_at(cell, -1);
  const Level high = level_at(cell, 1);
  return {across(facing.xi), across(facing.eta),
          ((high.of_cube - low.of_cube + (high.of_sphere - low.of_sphere) * shrink) / 2) * q};
}

Element GlobeMesh::element(GlobalId id) const {
  Corners corners{};
  for (int corner = 0; corner < 8; ++corner) {
    const auto [a, b, c] = corner_offset(corner);
    corners[corner] = position(id, cast<double>(Vec3<GlobalId>{a - 1, b - 1, c - 1}));
  }
  Element element{id, hexahedron_through(corners), {}, this};
  element.boundary.fill(no_boundary);
  if (id >= element_count() - chunks * side_ * side_) element.boundary[5] = 0;
  return element;
}

GlobeMesh::Site GlobeMesh::site_of(const Cell& cell, const GridIndex& offset) const {
  const auto along = [&](int axis) { return 2 * cell.index[axis] + offset[axis]; };
  if (cell.grid == 0) return {{along(0), along(1), along(2)}, 0};
  const Facing facing(cell.grid);
  Site site{{}, along(2)};
  site.place[facing.xi] = along(0);
  site.place[facing.eta] = along(1);
  site.place[facing.zeta] = facing.is_positive ? 2 * side_ : 0;
  return site;
}

Topology GlobeMesh::topology(GlobalId id) const {
  const Cell cell = cell_of(id);
  const auto number_of = [&](const GridIndex& offset) {
    const auto [place, height] = site_of(cell, offset);
    const GlobalId span = 2 * side_ + 1;
    return place[0] + span * (place[1] + span * (place[2] + span * height));
  };
  Topology topology{};
  for (int e = 0; e < 27; ++e) topology.entities[e] = number_of({e % 3, e / 3 % 3, e / 9});
  // Only the order of the corners' numbers counts, and a whole chunk has one order.
  std::array<GlobalId, 8> numbers{};
  for (int corner = 0; corner < 8; ++corner) numbers[corner] = number_of(corner_offset(corner));
  std::ranges::transform(numbers, topology.labels.begin(), [&](GlobalId own) {
    return std::ranges::count_if(numbers, [own](GlobalId other) { return other < own; });
  });
  return topology;
}

std::vector<GlobeMesh::Cell> GlobeMesh::cells_at(const Site& vertex) const {
  std::vector<Cell> cells;
  const auto add_around = [&](int grid, const GridIndex& halves, GlobalId layers) {
    GridRange around{};
    for (int axis = 0; axis < 3; ++axis) {
      around.low[axis] = std::max<GlobalId>(halves[axis] / 2 - 1, 0);
      around.high[axis] = std::min(halves[axis] / 2 + 1, axis == 2 ? layers : side_);
    }
    around.for_each([&](const GridIndex& index) { cells.push_back({grid, index}); });
  };
  if (vertex.height == 0) add_around(0, vertex.place, side_);
  for (int grid = 1; grid <= chunks; ++grid) {
    const Facing facing(grid);
    if (vertex.place[facing.zeta] != (facing.is_positive ? 2 * side_ : 0)) continue;
    add_around(grid, {vertex.place[facing.xi], vertex.place[facing.eta], vertex.height},
               std::ssize(shell_of_layer_));
  }
  return cells;
}

/// Here a line is a radius.
std::vector<GlobalId> GlobeMesh::elements_in_line_with(std::span<const Point> points) const {
  std::set<GlobalId> ids;
  const auto add_near = [&](const Point& q, GlobalId height) {
    Site vertex{{}, height};
    for (int axis = 0; axis < 3; ++axis) {
      const double share = 0.5 + std::atan(q[axis]) * 2 / pi;
      vertex.place[axis] = 2 * std::llround(share * static_cast<double>(side_));
    }
    for (const Cell& cell : cells_at(vertex)) ids.insert(id_of(cell));
  };
  for (const Point& x : points) {
    const double extent = std::max({std::abs(x.x), std::abs(x.y), std::abs(x.z)});
    if (extent <= levels_[0].of_cube) add_near((1 / levels_[0].of_cube) * x, 0);
    for (GlobalId level = 0; level < std::ssize(levels_) && extent > 0; ++level)
      add_near((1 / extent) * x, 2 * level);
  }
  return {ids.begin(), ids.end()};
}

std::vector<GlobalId> GlobeMesh::elements_of(int block, int blocks) const {
  std::vector<GlobalId> ids;
  partition_.for_each_range(block, blocks, [&](int grid, const GridRange& range) {
    range.for_each([&](const GridIndex& index) { ids.push_back(id_of({grid, index})); });
  });
  return ids;
}

std::vector<Ghost> GlobeMesh::ghosts_of(int block, int blocks) const {
  std::vector<Ghost> ghosts;
  if (blocks == 1) return ghosts;
  std::set<GlobalId> seen;
  partition_.for_each_range(block, blocks, [&](int grid, GridRange vertices) {
    for (GlobalId& end : vertices.high) ++end;
    vertices.for_each([&](const GridIndex& index) {
      const auto is_on_face = [&](int axis) {
        return index[axis] == vertices.low[axis] || index[axis] + 1 == vertices.high[axis];
      };
      if (!is_on_face(0) && !is_on_face(1) && !is_on_face(2)) return;
      for (const Cell& cell : cells_at(site_of({grid, index}, {}))) {
        if (!seen.insert(id_of(cell)).second) continue;
        const int owner = partition_.block_of_element(cell.grid, cell.index, blocks);
        if (owner != block) ghosts.push_back({id_of(cell), owner});
      }
    });
  });
  return ghosts;
}

Frame<double> compass(double latitude, double longitude) {
  const double lift = latitude * pi / 180;
  const double turn = longitude * pi / 180;
  const Point east{-std::sin(turn), std::cos(turn), 0};
  const Point up{std::cos(lift) * std::cos(turn), std::cos(lift) * std::sin(turn), std::sin(lift)};
  return {east, cross(up, east), up};
}

std::array<double, 2> degrees_of(const Point& x) {
  return {std::atan2(x.z, std::hypot(x.x, x.y)) * 180 / pi, std::atan2(x.y, x.x) * 180 / pi};
}

Frame<double> compass_at(const Point& x) { return std::apply(compass, degrees_of(x)); }

}  // namespace starsem::mesh
