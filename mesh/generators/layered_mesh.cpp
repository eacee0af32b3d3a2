#include "mesh/generators/layered_mesh.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <set>

#include "mesh/generators/listing.hpp"
#include "mesh/geometry/quality.hpp"
#include "mesh/host/parallel.hpp"
#include "starsem/error.hpp"

namespace starsem::mesh {
namespace {

void append_ids(std::vector<GlobalId>& all, const LayerGrid& grid, const GridRange& places) {
  grid.for_each_row(places, [&](const GridIndex& /*first*/, IdRange ids) {
    for (GlobalId id = ids.first; id < ids.end; ++id) all.push_back(id);
  });
}

/// The places of a layer's elements that are in a region.
GridRange places_in(const LayeredBox::Region& region, const LayerGrid& grid, GlobalId k) {
  const LayerGrid::Layer& layer = grid.layer(k);
  const GlobalId grain = layer.width[0] * (layer.is_plain() ? 1 : 2);
  const GlobalId deciding = layer.is_upper() ? k - 1 : k;
  const auto [low, high] = region.cells;
  if (deciding < low[2] || deciding >= high[2]) return {};
  const auto from = [&](GlobalId cell) {
    return LayerGrid::thirds * grain * ((cell + grain - 1) / grain);
  };
  return {{from(low[0]), from(low[1]), k}, {from(high[0]), from(high[1]), k + 1}};
}

}  // namespace

LayeredMesh::LayeredMesh(LayeredBox plan)
    : plan_(std::move(plan)), grid_(plan_.box.elements, plan_.coarsenings, plan_.doubling) {
  for (int face = 0; face < 6; ++face) {
    surfaces_.all.push_back({std::string(box_faces[face]), plan_.origin});
    surfaces_.groups.push_back({0, face});
  }
  set_conditions(std::vector(box_faces.size() + 1, 0));
  dig_cavities();
}

void LayeredMesh::dig_cavities() {
  std::set<GlobalId> dug;
  std::size_t tried = 0;
  for (const Bounds& cavity : plan_.cavities) {
    for (const GridRange& places : places_in_line_with(cavity)) {
      tried += grid_.slice(places.low[2], places).size();
      if (tried > max_listed_elements) {
        throw InputError(fmt::format("{}: the limit is {} elements in, over and under the cavities",
                                     plan_.origin, max_listed_elements));
      }
    }
  }
  for (const Bounds& cavity : plan_.cavities) {
    for (const GridRange& places : places_in_line_with(cavity)) {
      grid_.for_each_row(places, [&](const GridIndex& /*first*/, IdRange ids) {
        for (GlobalId id = ids.first; id < ids.end; ++id) {
          const Corners own = corners(id);
          if (cavity.holds(0.5 * (own[0] + own[7]))) dug.insert(id);
        }
      });
    }
  }
  for (const GlobalId id : dug) {
    const Topology joins = topology(id);
    for (const int entity : entity_of_face) {
      if (cavity_faces_.erase(joins.entities[entity]) == 0)
        cavity_faces_.insert(joins.entities[entity]);
    }
  }
  grid_.remove({dug.begin(), dug.end()});
  if (grid_.size() == 0) throw InputError(plan_.origin + ": the cavities leave no element");
}

Corners LayeredMesh::positions_of(const Vertices& vertices) const {
  const Box& box = plan_.box;
  Corners corners{};
  std::ranges::transform(vertices, corners.begin(), [&](const GridIndex& vertex) {
    const auto [i, j, halves] = vertex;
    const Point flat{box.plane(0, i), box.plane(1, j),
                     std::midpoint(box.plane(2, halves / 2), box.plane(2, (halves + 1) / 2))};
    return plan_.warp ? plan_.warp(flat) : flat;
  });
  return corners;
}

std::array<double, 8> LayeredMesh::heights_over(GlobalId id) const {
  Vertices vertices = grid_.corners_of(id);
  for (GridIndex& vertex : vertices) vertex[2] = 2 * plan_.box.elements[2];
  std::array<double, 8> heights{};
  std::ranges::transform(positions_of(vertices), heights.begin(), &Point::z);
  return heights;
}

/// Other elements have four upright edges, between levels that are in order.
void LayeredMesh::require_upright(IdRange ids) const {
  for (GlobalId k = 0; k < plan_.box.elements[2] && plan_.warp; ++k) {
    if (grid_.layer(k).is_plain()) continue;
    const GlobalId first = std::max(ids.first, grid_.ids_of_layer(k).first);
    const GlobalId end = std::min(ids.end, grid_.ids_of_layer(k).end);
    for_each_in_parallel(std::max(first, end) - first, [&](std::size_t i) {
      const GlobalId id = first + static_cast<GlobalId>(i);
      if (quality_of(element(id)).scaled_jacobian > 0) return;
      throw InputError(describe(id) +
                       " is inside out, because the relief is too rough where the elements widen. "
                       "Widen them deeper down, or make the two layers that do so thicker");
    });
  }
}

std::vector<std::string> LayeredMesh::region_names() const {
  std::set<std::string> names;
  for (const LayeredBox::Region& region : plan_.regions) names.insert(region.name);
  return {names.begin(), names.end()};
}

std::vector<GlobalId> LayeredMesh::members_of(const std::string& region, IdRange among) const {
  std::vector<GlobalId> members;
  if (among.size() == 0) return members;
  for (GlobalId k = layer_of(among.first), last = layer_of(among.end - 1); k <= last; ++k) {
    const GlobalId first = std::max(among.first, grid_.ids_of_layer(k).first);
    const GlobalId size = std::min(among.end, grid_.ids_of_layer(k).end) - first;
    std::vector<char> is_member;  // It stays empty until the region comes.
    for (const LayeredBox::Region& own : plan_.regions) {
      const GridRange places = places_in(own, grid_, k);
      if (places.size() == 0 || (is_member.empty() && own.name != region)) continue;
      is_member.resize(size);
      const auto at = [&](GlobalId id) {
        return is_member.begin() + std::clamp<GlobalId>(id - first, 0, size);
      };
      grid_.for_each_row(places, [&](const GridIndex& /*first*/, IdRange ids) {
        std::fill(at(ids.first), at(ids.end), own.name == region ? 1 : 0);
      });
    }
    for (GlobalId i = 0; i < std::ssize(is_member); ++i) {
      if (is_member[i] != 0) members.push_back(first + i);
    }
  }
  return members;
}

std::string LayeredMesh::describe(GlobalId id) const {
  return describe_element(plan_.origin, id + 1, element(id));
}

Element LayeredMesh::element(GlobalId id) const {
  const Vertices vertices = grid_.corners_of(id);
  const GridIndex& counts = plan_.box.elements;
  Element element{id, hexahedron_through(positions_of(vertices)), {}};
  const Topology joins = cavity_faces_.empty() ? Topology{} : topology(id);
  for (int face = 0; face < 6; ++face) {
    const int axis = face / 2;
    const int first = face % 2 << axis;
    const GlobalId side = face % 2 * counts[axis] * (axis == 2 ? 2 : 1);
    bool is_on_side = true;
    for (int corner = 0; corner < 8; ++corner)
      is_on_side = is_on_side && ((corner & 1 << axis) != first || vertices[corner][axis] == side);
    const bool is_on_cavity = cavity_faces_.contains(joins.entities[entity_of_face[face]]);
    element.boundary[face] = boundary_of(is_on_side ? face + 1 : is_on_cavity ? 0 : -1);
  }
  return element;
}

/// An entity is numbered by the mean of its corners, which is a point of a grid four times as fine,
/// and lies in no other entity.
Topology LayeredMesh::topology(GlobalId id) const {
  const GridIndex& counts = plan_.box.elements;
  std::array<GlobalId, 8> numbers{};
  std::ranges::transform(grid_.corners_of(id), numbers.begin(), [&](const GridIndex& vertex) {
    return 4 * (vertex[0] + (4 * counts[0] + 1) * (vertex[1] + (4 * counts[1] + 1) * vertex[2]));
  });
  Topology topology{};
  std::array<GlobalId, 27>& entities = topology.entities;
  for (int c = 0; c < 8; ++c) {
    entities[2 * (c % 2) + 6 * (c / 2 % 2) + 18 * (c / 4)] = numbers[c];
    topology.labels[c] = std::ranges::count_if(numbers, [&](GlobalId n) { return n < numbers[c]; });
  }
  for (const int stride : {1, 3, 9}) {
    for (int e = 0; e < 27; ++e) {
      if (e / stride % 3 == 1) entities[e] = (entities[e - stride] + entities[e + stride]) / 2;
    }
  }
  return topology;
}

std::vector<GridRange> LayeredMesh::places_in_line_with(const Bounds& rectangle) const {
  const Box& box = plan_.box;
  GridRange places{};
  for (const int axis : {0, 1}) {
    const auto count = static_cast<double>(box.elements[axis]);
    const auto place_of = [&](const Point& x) {
      const double cell = (x[axis] - box.origin[axis]) / box.size[axis] * count;
      return LayerGrid::thirds * static_cast<GlobalId>(std::clamp(cell, 0.0, count - 1));
    };
    places.low[axis] = place_of(rectangle.low);
    places.high[axis] = place_of(rectangle.high) + LayerGrid::thirds;
  }
  std::vector<GridRange> layers;
  layers.reserve(box.elements[2]);
  for (GlobalId k = 0; k < box.elements[2]; ++k) layers.push_back(grid_.around(k, places));
  return layers;
}

std::vector<GlobalId> LayeredMesh::elements_in_line_with(std::span<const Point> points) const {
  std::set<GlobalId> all;
  for (const Point& x : points) {
    std::vector<GlobalId> ids;
    for (const GridRange& places : places_in_line_with({x, x})) append_ids(ids, grid_, places);
    all.insert(ids.begin(), ids.end());
  }
  return {all.begin(), all.end()};
}

LayerPartition& LayeredMesh::partition(int blocks) const {
  if (!partitions_.contains(blocks)) partitions_.try_emplace(blocks, grid_, costs(), blocks);
  return partitions_.at(blocks);
}

/// In walls a few elements thick, as a box has them.
std::vector<GlobalId> LayeredMesh::elements_of(int block, int blocks) const {
  const GridRange own = partition(blocks).places_of(block);
  const GlobalId thickness =
      GlobalId{8} * LayerGrid::thirds * grid_.layer(own.high[2] - 1).width[1];
  std::vector<GlobalId> ids;
  for (GridRange wall = own; wall.low[1] < own.high[1]; wall.low[1] += thickness) {
    wall.high[1] = std::min(wall.low[1] + thickness, own.high[1]);
    append_ids(ids, grid_, wall);
  }
  return ids;
}

/// Near a coarsening it gives a ring more than touch the block.
std::vector<Ghost> LayeredMesh::ghosts_of(int block, int blocks) const {
  const GridRange own = partition(blocks).places_of(block);
  std::vector<Ghost> ghosts;
  const auto add = [&](int other, const GridRange& places) {
    std::vector<GlobalId> ids;
    if (other != block) append_ids(ids, grid_, places);
    for (const GlobalId id : ids) ghosts.push_back({id, other});
  };
  for (GlobalId k = std::max<GlobalId>(own.low[2] - 1, 0);
       k < std::min(own.high[2] + 1, plan_.box.elements[2]); ++k)
    partition(blocks).for_each_block(grid_.around(k, own), add);
  return ghosts;
}

}  // namespace starsem::mesh
