#include "mesh/generators/box.hpp"

#include <algorithm>
#include <numbers>
#include <set>

#include "mesh/generators/levels.hpp"

namespace starsem::mesh {

double Box::plane(int axis, GlobalId index) const {
  if (axis == 2 && !levels.empty()) return levels[index];
  return origin[axis] +
         size[axis] * static_cast<double>(index) / static_cast<double>(elements[axis]);
}

Box with_levels(Box box, const std::vector<double>& levels) {
  const double height = box.size.z / static_cast<double>(box.elements[2]);
  std::vector<double> planes = planes_through(box.plane(2, 0), box.plane(2, box.elements[2]),
                                              levels, [&](double /*z*/) { return height; });
  bool is_even = std::ssize(planes) == box.elements[2] + 1;
  for (GlobalId k = 0; is_even && k <= box.elements[2]; ++k)
    is_even = std::abs(planes[k] - box.plane(2, k)) <= 1e-6 * height;
  if (is_even || planes.size() == 1) return box;
  box.elements[2] = std::ssize(planes) - 1;
  box.levels = std::move(planes);
  return box;
}

GlobalId BoxMesh::element_count() const { return GridRange{{}, box_.elements}.size(); }

Bounds BoxMesh::bounds() const {
  return {box_.origin + Point{0, 0, box_.relief[0]},
          box_.origin + box_.size + Point{0, 0, box_.relief[1]}};
}

GridIndex BoxMesh::index_of(GlobalId id) const {
  const GridIndex& n = box_.elements;
  return {id % n[0], id / n[0] % n[1], id / (n[0] * n[1])};
}

GlobalId BoxMesh::id_of(const GridIndex& index) const {
  return index[0] + box_.elements[0] * (index[1] + box_.elements[1] * index[2]);
}

Element BoxMesh::element(GlobalId id) const {
  const GridIndex index = index_of(id);
  Corners corners{};
  for (int corner = 0; corner < 8; ++corner) {
    for (int axis = 0; axis < 3; ++axis)
      corners[corner][axis] = box_.plane(axis, index[axis] + (corner >> axis & 1));
    if (warp_) corners[corner] = warp_(corners[corner]);
  }
  Element element{id, hexahedron_through(corners), {}};
  for (int face = 0; face < 6; ++face) {
    const int axis = face / 2;
    const GlobalId outermost = face % 2 == 0 ? 0 : box_.elements[axis] - 1;
    element.boundary[face] = index[axis] == outermost && !box_.periodic[axis] ? face : no_boundary;
  }
  return element;
}

Topology BoxMesh::topology(GlobalId id) const {
  // Entities are the points of a grid twice as fine, which wraps round on periodic axes.
  const GridIndex index = index_of(id);
  std::array<std::array<GlobalId, 3>, 3> offset{};
  GlobalId stride = 1;
  for (int axis = 0; axis < 3; ++axis) {
    const GlobalId period = 2 * box_.elements[axis] + (box_.periodic[axis] ? 0 : 1);
    for (int place = 0; place < 3; ++place) {
      offset[axis][place] = (2 * index[axis] + place) % period * stride;
    }
    stride *= period;
  }
  // All elements are oriented alike, so all can use the same labels.
  Topology topology{{}, {0, 1, 2, 3, 4, 5, 6, 7}};
  for (int entity = 0; entity < 27; ++entity) {
    topology.entities[entity] =
        offset[0][entity % 3] + offset[1][entity / 3 % 3] + offset[2][entity / 9];
  }
  return topology;
}

/// Takes a ring of columns more, for a warp and for points on a face.
std::vector<GlobalId> BoxMesh::elements_in_line_with(std::span<const Point> points) const {
  std::set<GlobalId> ids;
  for (const Point& x : points) {
    GridRange around{{}, box_.elements};
    for (const int axis : {0, 1}) {
      const auto count = static_cast<double>(box_.elements[axis]);
      const double index = std::floor((x[axis] - box_.origin[axis]) / box_.size[axis] * count);
      around.low[axis] = static_cast<GlobalId>(std::clamp(index - 1, 0.0, count));
      around.high[axis] = static_cast<GlobalId>(std::clamp(index + 2, 0.0, count));
    }
    around.for_each([&](const GridIndex& index) { ids.insert(id_of(index)); });
  }
  return {ids.begin(), ids.end()};
}

/// In walls a few elements thick, so that the layer below an element is still in a cache.
std::vector<GlobalId> BoxMesh::elements_of(int block, int blocks) const {
  constexpr GlobalId thickness = 8;
  const GridRange own = partition_.range_of_block(block, blocks);
  std::vector<GlobalId> ids;
  for (GridRange wall = own; wall.low[1] < own.high[1]; wall.low[1] += thickness) {
    wall.high[1] = std::min(wall.low[1] + thickness, own.high[1]);
    wall.for_each([&](const GridIndex& index) { ids.push_back(id_of(index)); });
  }
  return ids;
}

std::vector<Ghost> BoxMesh::ghosts_of(int block, int blocks) const {
  const GridRange own = partition_.range_of_block(block, blocks);
  GridRange around = own;
  for (int axis = 0; axis < 3; ++axis) {
    if (box_.periodic[axis] || own.low[axis] > 0) --around.low[axis];
    if (box_.periodic[axis] || own.high[axis] < box_.elements[axis]) ++around.high[axis];
  }
  std::vector<Ghost> ghosts;
  around.for_each([&](GridIndex index) {
    bool is_own = true;
    for (int axis = 0; axis < 3; ++axis) {
      index[axis] = (index[axis] + box_.elements[axis]) % box_.elements[axis];
      is_own = is_own && own.low[axis] <= index[axis] && index[axis] < own.high[axis];
    }
    if (!is_own) ghosts.push_back({id_of(index), partition_.block_of_element(index, blocks)});
  });
  return ghosts;
}

BoxMesh::Warp ripple(const Box& box) {
  Point spacing{};
  for (int axis = 0; axis < 3; ++axis)
    spacing[axis] = box.size[axis] / static_cast<double>(box.elements[axis]);
  for (std::size_t k = 1; k < box.levels.size(); ++k)
    spacing.z = std::min(spacing.z, box.levels[k] - box.levels[k - 1]);
  return [box, spacing](const Point& vertex) {
    Point index{};
    double envelope = 1;
    for (int axis = 0; axis < 3; ++axis) {
      const double share = (vertex[axis] - box.origin[axis]) / box.size[axis];
      index[axis] = share * static_cast<double>(box.elements[axis]);
      if (std::abs(share - 0.5) > 0.5 - 1e-9) envelope = 0;
    }
    Point moved = vertex;
    for (int axis = 0; axis < 3; ++axis) {
      moved[axis] += 0.1 * envelope * spacing[axis] *
                     std::sin(dot(index, Point{0.9, 1.3, 0.7}) + std::numbers::e * axis);
    }
    return moved;
  };
}

}  // namespace starsem::mesh
