#pragma once

#include <span>
#include <vector>

#include "mesh/geometry/element.hpp"

namespace starsem::mesh {

/// How an element is joined to the others. This alone decides which nodes they share.
struct Topology {
  /// Entity a + 3b + 9c is the vertex, edge, face or cell at the low end (0), inside (1) or at the
  /// high end (2) of ξ, η and ζ. Elements that share one give it the same number.
  std::array<GlobalId, 27> entities;
  /// The corners' labels orient edges and faces: the elements that share one must agree on the
  /// order of its corners' labels. The fewer different lists there are, the quicker the set-up.
  std::array<GlobalId, 8> labels;
};

/// Where each face is in Topology::entities.
inline constexpr std::array entity_of_face{12, 14, 10, 16, 4, 22};

struct Bounds {
  Point low, high;

  static Bounds of(std::span<const Point> points) {
    Bounds bounds = points.empty() ? Bounds{} : Bounds{points[0], points[0]};
    for (const Point& x : points) {
      for (int axis = 0; axis < 3; ++axis) {
        bounds.low[axis] = std::min(bounds.low[axis], x[axis]);
        bounds.high[axis] = std::max(bounds.high[axis], x[axis]);
      }
    }
    return bounds;
  }

  bool holds(const Point& x) const {
    return low.x <= x.x && x.x <= high.x && low.y <= x.y && x.y <= high.y && low.z <= x.z &&
           x.z <= high.z;
  }
};

/// An element of another block.
struct Ghost {
  GlobalId element;
  int block;
};

/// A conforming mesh of hexahedra, numbered from 0, which can be cut into any number of blocks up
/// to that of its elements. A rank asks only about its own blocks.
class Mesh {
 public:
  virtual ~Mesh() = default;

  virtual GlobalId element_count() const = 0;
  virtual Bounds bounds() const = 0;
  virtual bool is_curved() const { return false; }
  /// Whether neighbours are oriented alike, and listed in rows. If not, blocks see to that.
  virtual bool is_aligned() const { return true; }
  virtual Element element(GlobalId id) const = 0;
  virtual Topology topology(GlobalId id) const = 0;

  /// Ascending ids, among which are those of all elements over or under the points.
  virtual std::vector<GlobalId> elements_in_line_with(std::span<const Point> points) const = 0;
  /// Of those, at least the ones that may hold a point.
  virtual std::vector<GlobalId> elements_near(std::span<const Point> points) const {
    return elements_in_line_with(points);
  }
  /// Of those, at least the ones with an outer face.
  virtual std::vector<GlobalId> outer_elements_in_line_with(std::span<const Point> points) const {
    return elements_in_line_with(points);
  }

  /// The elements of one block out of `blocks`, with neighbours close together in the list.
  virtual std::vector<GlobalId> elements_of(int block, int blocks) const = 0;
  /// The elements of other blocks that touch this one.
  virtual std::vector<Ghost> ghosts_of(int block, int blocks) const = 0;
};

}  // namespace starsem::mesh
