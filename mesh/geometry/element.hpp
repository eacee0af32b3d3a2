#pragma once

#include <array>
#include <cmath>
#include <cstdint>

#include "mesh/geometry/turn.hpp"
#include "starsem/hexahedron.hpp"

namespace starsem::mesh {

using GlobalId = std::int64_t;
using Point = Vec3<double>;

inline double length(const Point& a) { return std::sqrt(dot(a, a)); }

/// Corner i + 2j + 4k of an element is at the high end of ξ if i = 1, and so on.
using Corners = std::array<Point, 8>;

Hexahedron<double> hexahedron_through(const Corners& corners);

/// The map of elements that are not trilinear, from (ξ, η, ζ).
class Curvature {
 public:
  virtual ~Curvature() = default;

  virtual Point position(GlobalId element, const Point& r) const = 0;
  virtual Frame<double> tangents(GlobalId element, const Point& r) const = 0;
};

/// That of one triquadratic element.
class Curve final : public Curvature {
 public:
  /// Node a + 3b + 9c is at (ξ, η, ζ) = (a − 1, b − 1, c − 1).
  using Nodes = std::array<Point, 27>;

  explicit Curve(const Nodes& nodes) : nodes_(nodes) {}

  const Nodes& nodes() const { return nodes_; }

  static Point place_of(int node) {
    return cast<double>(Vec3<int>{node % 3 - 1, node / 3 % 3 - 1, node / 9 - 1});
  }

  Point position(GlobalId element, const Point& r) const override;
  Frame<double> tangents(GlobalId element, const Point& r) const override;

 private:
  Nodes nodes_;
};

inline constexpr int no_boundary = -1;

struct Element {
  GlobalId id;
  Hexahedron<double> shape;  ///< through its corners
  /// The boundary on which each face lies, in the order ξ = −1, ξ = 1, η = −1, ….
  std::array<int, 6> boundary;
  const Curvature* curve = nullptr;  ///< if it has one; the mesh owns it
  /// From how its mesh lists it. Files have its points and faces in that old order.
  Turn turn{};

  /// These take (ξ, η, ζ).
  Point position(const Point& r) const {
    return curve != nullptr ? curve->position(id, turn.old_coordinates(r))
                            : starsem::position(shape, r.x, r.y, r.z);
  }
  Frame<double> tangents(const Point& r) const {
    return curve != nullptr ? curved_tangents(r) : starsem::tangents(shape, r.x, r.y, r.z);
  }
  Metric<double> metric(const Point& r) const { return metric_of(tangents(r)); }

  Point centre() const { return curve != nullptr ? curve->position(id, {}) : shape.centre; }
  /// Half the size of a box, around shape.centre, that contains it.
  Point reach() const;

  /// The same element with other axes. It must not have been turned before.
  Element turned(Turn by) const;

 private:
  Frame<double> curved_tangents(const Point& r) const;
};

}  // namespace starsem::mesh
