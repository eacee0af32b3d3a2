#pragma once

#include "mesh/generators/box.hpp"

namespace starsem::mesh {

/// A box whose elements are each turned a different way, and dealt to the blocks in a scattered
/// order, as those of an unstructured mesh might be.
class TurnedMesh : public Mesh {
 public:
  explicit TurnedMesh(const Box& box) : box_(box, ripple(box)) {}

  GlobalId element_count() const override { return box_.element_count(); }
  Bounds bounds() const override { return box_.bounds(); }

  std::vector<GlobalId> elements_in_line_with(std::span<const Point> points) const override {
    return box_.elements_in_line_with(points);
  }

  Element element(GlobalId id) const override {
    const Element original = box_.element(id);
    Corners corners{};
    for (int corner = 0; corner < 8; ++corner) {
      const auto [a, b, c] = turn(id, place_of_corner(corner));
      corners[corner] = position(original.shape, a - 1.0, b - 1.0, c - 1.0);
    }
    Element turned{id, hexahedron_through(corners), {}};
    for (int face = 0; face < 6; ++face) {
      Place centre{1, 1, 1};
      centre[face / 2] = face % 2 * 2;
      const Place old = turn(id, centre);
      for (int axis = 0; axis < 3; ++axis) {
        if (old[axis] != 1) turned.boundary[face] = original.boundary[2 * axis + old[axis] / 2];
      }
    }
    return turned;
  }

  Topology topology(GlobalId id) const override {
    const Topology original = box_.topology(id);
    const auto entity_at = [&](const Place& place) {
      const auto [a, b, c] = turn(id, place);
      return original.entities[a + 3 * b + 9 * c];
    };
    Topology turned{};
    for (int e = 0; e < 27; ++e) turned.entities[e] = entity_at({e % 3, e / 3 % 3, e / 9});
    for (int c = 0; c < 8; ++c) turned.labels[c] = entity_at(place_of_corner(c));
    return turned;
  }

  std::vector<GlobalId> elements_of(int block, int blocks) const override {
    std::vector<GlobalId> ids;
    for (GlobalId id = block; id < element_count(); id += blocks) ids.push_back(id);
    return ids;
  }

  std::vector<Ghost> ghosts_of(int block, int blocks) const override {
    std::vector<Ghost> ghosts;
    for (GlobalId id = 0; id < element_count(); ++id) {
      if (id % blocks != block) ghosts.push_back({id, static_cast<int>(id % blocks)});
    }
    return ghosts;
  }

 private:
  using Place = std::array<int, 3>;

  static Place place_of_corner(int c) { return {c % 2 * 2, c / 2 % 2 * 2, c / 4 * 2}; }

  /// Quarter turns about each axis in turn.
  static Place turn(GlobalId id, Place place) {
    for (int axis = 0; axis < 3; ++axis, id /= 4) {
      for (int quarter = 0; quarter < id % 4; ++quarter) {
        std::swap(place[axis], place[(axis + 1) % 3]);
        place[axis] = 2 - place[axis];
      }
    }
    return place;
  }

  BoxMesh box_;
};

}  // namespace starsem::mesh
