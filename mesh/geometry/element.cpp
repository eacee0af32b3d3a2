#include "mesh/geometry/element.hpp"

#include <algorithm>
#include <bit>

namespace starsem::mesh {
namespace {

using Weights = std::array<double, 3>;

Weights values_at(double s) { return {s * (s - 1) / 2, 1 - s * s, s * (s + 1) / 2}; }
Weights slopes_at(double s) { return {s - 0.5, -2 * s, s + 0.5}; }

/// Relative to the centre, so that large coordinates cost no digits.
Point combine(const Curve::Nodes& curve, const Weights& a, const Weights& b, const Weights& c) {
  Point sum{};
  for (int node = 0; node < 27; ++node)
    sum += (a[node % 3] * b[node / 3 % 3] * c[node / 9]) * (curve[node] - curve[13]);
  return sum;
}

}  // namespace

Hexahedron<double> hexahedron_through(const Corners& corners) {
  // Along each axis in turn, a pair of values becomes its mean and its slope.
  Corners c = corners;
  for (const int axis_bit : {1, 2, 4}) {
    for (int low = 0; low < 8; ++low) {
      if ((low & axis_bit) != 0) continue;
      const Point a = c[low];
      const Point b = c[low + axis_bit];
      c[low] = 0.5 * (a + b);
      c[low + axis_bit] = 0.5 * (b - a);
    }
  }
  return {c[0], c[1], c[2], c[3], c[4], c[5], c[6], c[7]};
}

Point Curve::position(GlobalId /*element*/, const Point& r) const {
  return nodes_[13] + combine(nodes_, values_at(r.x), values_at(r.y), values_at(r.z));
}

Frame<double> Curve::tangents(GlobalId /*element*/, const Point& r) const {
  const Weights a = values_at(r.x);
  const Weights b = values_at(r.y);
  const Weights c = values_at(r.z);
  return {combine(nodes_, slopes_at(r.x), b, c), combine(nodes_, a, slopes_at(r.y), c),
          combine(nodes_, a, b, slopes_at(r.z))};
}

Frame<double> Element::curved_tangents(const Point& r) const {
  const Frame<double> old = curve->tangents(id, turn.old_coordinates(r));
  const std::array all{old.xi, old.eta, old.zeta};
  const auto along = [&](int axis) { return turn.sense(axis) * all[turn.old_axis(axis)]; };
  return {along(0), along(1), along(2)};
}

/// Term t of a shape has the coordinates whose bits are set in t. They only change places and
/// signs, so nothing is rounded.
Element Element::turned(Turn by) const {
  const auto old_terms = std::bit_cast<Corners>(shape);
  Corners terms{};
  for (int term = 0; term < 8; ++term) {
    int old = 0;
    double sign = 1;
    for (int axis = 0; axis < 3; ++axis) {
      if ((term >> axis & 1) == 0) continue;
      old |= 1 << by.old_axis(axis);
      sign *= by.sense(axis);
    }
    terms[term] = sign * old_terms[old];
  }
  Element element{id, std::bit_cast<Hexahedron<double>>(terms), {}, curve, by};
  for (int face = 0; face < 6; ++face) element.boundary[face] = boundary[by.old_face(face)];
  return element;
}

Point Element::reach() const {
  Point reach{};
  for (const Point& term : {shape.xi, shape.eta, shape.zeta, shape.xi_eta, shape.xi_zeta,
                            shape.eta_zeta, shape.xi_eta_zeta}) {
    reach += Point{std::abs(term.x), std::abs(term.y), std::abs(term.z)};
  }
  if (curve == nullptr) return reach;
  // Quadratic interpolation exceeds its nodes by at most a quarter along each axis.
  for (int n = 0; n < 27; ++n) {
    const Point node = position(Curve::place_of(n));
    for (int axis = 0; axis < 3; ++axis)
      reach[axis] = std::max(reach[axis], 2 * std::abs(node[axis] - shape.centre[axis]));
  }
  return reach;
}

}  // namespace starsem::mesh
