// Components along three unit vectors, such as east, north and up.
#pragma once

#include "mesh/geometry/element.hpp"

namespace starsem::mesh {

using Axes = Frame<double>;

inline constexpr Axes axes_of_space{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};

inline Axes transposed(const Axes& a) {
  return {{a.xi.x, a.eta.x, a.zeta.x}, {a.xi.y, a.eta.y, a.zeta.y}, {a.xi.z, a.eta.z, a.zeta.z}};
}

inline Point along(const Axes& a, const Point& v) {
  return {dot(a.xi, v), dot(a.eta, v), dot(a.zeta, v)};
}

inline Sym3<double> along(const Axes& a, const Sym3<double>& s) {
  return {dot(a.xi, s * a.xi),    dot(a.eta, s * a.eta), dot(a.zeta, s * a.zeta),
          dot(a.eta, s * a.zeta), dot(a.xi, s * a.zeta), dot(a.xi, s * a.eta)};
}

/// The inverse of along().
template <class Tensor>
Tensor in_space(const Axes& axes, const Tensor& components) {
  return along(transposed(axes), components);
}

}  // namespace starsem::mesh
