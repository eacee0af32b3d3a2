#include "mesh/generators/listed_box.hpp"

#include <algorithm>
#include <numeric>

#include "mesh/geometry/scramble.hpp"
#include "mesh/geometry/turn.hpp"
#include "mesh/host/parallel.hpp"

namespace starsem::mesh {
namespace {

std::uint64_t drawn(GlobalId number) { return scramble(scramble(number + 1)) >> 16; }

/// The numbers below `count`.
std::vector<VertexId> numbers(GlobalId count, ListingStyle style) {
  std::vector<VertexId> all(count);
  std::iota(all.begin(), all.end(), 0);
  for (GlobalId i = 1; i < count && style == ListingStyle::shuffled; ++i)
    std::swap(all[i], all[drawn(i) % (i + 1)]);
  return all;
}

/// Moves the nodes between the corners by a fiftieth of an element, but not out of the box's sides.
Curve bulging(const Element& element, const GridIndex& index, const GridIndex& grid,
              const Point& spacing) {
  Curve::Nodes nodes{};
  for (int node = 0; node < 27; ++node) {
    const Point r = Curve::place_of(node);
    const Point place =
        r + Point{1, 1, 1} + 2.0 * cast<double>(Vec3<GlobalId>{index[0], index[1], index[2]});
    nodes[node] = element.position(r);
    for (int axis = 0; axis < 3 && r.x * r.y * r.z == 0; ++axis) {
      if (place[axis] == 0 || place[axis] == 2 * static_cast<double>(grid[axis])) continue;
      const auto phase = static_cast<GlobalId>(dot(place, Point{1, 3, 2})) + axis;
      nodes[node][axis] += spacing[axis] * (phase % 5 < 2 ? 0.02 : -0.02);
    }
  }
  return Curve(nodes);
}

}  // namespace

Listing list_box(const Box& box, const BoxMesh::Warp& warp, ListingStyle style) {
  const GridIndex& grid = box.elements;
  const GridRange corners{{}, {grid[0] + 1, grid[1] + 1, grid[2] + 1}};
  const std::vector<VertexId> vertex_numbers = numbers(corners.size(), style);
  const auto vertex_at = [&](const GridIndex& index, int corner) {
    GlobalId place = 0;
    for (int axis = 2; axis >= 0; --axis)
      place = place * corners.high[axis] + index[axis] + (corner >> axis & 1);
    return vertex_numbers[place];
  };
  Listing listing;
  listing.origin = "the listed box";
  listing.vertices.resize(corners.size());
  corners.for_each([&](const GridIndex& index) {
    const Point x{box.plane(0, index[0]), box.plane(1, index[1]), box.plane(2, index[2])};
    listing.vertices[vertex_at(index, 0)] = warp ? warp(x) : x;
  });

  const auto index_of = [&](GlobalId id) {
    return GridIndex{id % grid[0], id / grid[0] % grid[1], id / (grid[0] * grid[1])};
  };
  for (const GlobalId id : numbers(GridRange{{}, grid}.size(), style)) {
    const GridIndex index = index_of(id);
    const Turn turn = style == ListingStyle::shuffled
                          ? Turn::numbered(static_cast<int>(drawn(id) % Turn::count))
                          : Turn();
    Listing::Cell& cell = listing.cells.emplace_back(Listing::Cell{id + 1, {}});
    for (int corner = 0; corner < 8; ++corner)
      cell.corners[corner] = vertex_at(index, turn.old_place(corner, 2));
    for (int face = 0; face < 6; ++face) {
      if (index[face / 2] != face % 2 * (grid[face / 2] - 1)) continue;
      Listing::Quad& quad =
          listing.surfaces[std::to_string(face)].quads.emplace_back(Listing::Quad{id + 1, {}});
      for (int corner = 0, next = 0; corner < 8; ++corner) {
        if ((corner >> face / 2 & 1) == face % 2) quad.corners[next++] = vertex_at(index, corner);
      }
    }
  }
  if (style != ListingStyle::curved) return listing;

  Point spacing{};
  for (int axis = 0; axis < 3; ++axis)
    spacing[axis] = box.size[axis] / static_cast<double>(grid[axis]);
  listing.curves.resize(listing.cells.size(), Curve({}));
  for_each_in_parallel(listing.cells.size(), [&](std::size_t cell) {
    listing.curves[cell] =
        bulging(listing.element(cell), index_of(static_cast<GlobalId>(cell)), grid, spacing);
    listing.cells[cell].curve = static_cast<std::int32_t>(cell);
  });
  return listing;
}

}  // namespace starsem::mesh
