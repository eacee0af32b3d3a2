#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <vector>

#include "starsem/hexahedron.hpp"

namespace starsem::mesh {

using GlobalId = std::int64_t;
using Point = Vec3<double>;

inline double length(const Point& a) { return std::sqrt(dot(a, a)); }

/// Corner i + 2j + 4k of an element is at the high end of ξ if i = 1, and so on.
using Corners = std::array<Point, 8>;

Hexahedron<double> hexahedron_through(const Corners& corners);

inline constexpr int no_boundary = -1;

struct Element {
  GlobalId id;
  Hexahedron<double> shape;
  /// The boundary on which each face lies, in the order ξ = −1, ξ = 1, η = −1, ….
  std::array<int, 6> boundary;
};

/// How an element is joined to the others. This alone decides which nodes they share.
struct Topology {
  /// Entity a + 3b + 9c is the vertex, edge, face or cell at the low end (0), inside (1) or at the
  /// high end (2) of ξ, η and ζ. Elements that share one give it the same number.
  std::array<GlobalId, 27> entities;
  /// The corners' labels orient edges and faces: the elements that share one must agree on the
  /// order of its corners' labels.
  std::array<GlobalId, 8> labels;
};

struct Bounds {
  Point low, high;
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
  virtual Element element(GlobalId id) const = 0;
  virtual Topology topology(GlobalId id) const = 0;

  /// The elements of one block out of `blocks`, with neighbours close together in the list.
  virtual std::vector<GlobalId> elements_of(int block, int blocks) const = 0;
  /// The elements of other blocks that touch this one.
  virtual std::vector<Ghost> ghosts_of(int block, int blocks) const = 0;
};

}  // namespace starsem::mesh
