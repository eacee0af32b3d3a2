#pragma once

#include "starsem/hexahedron.hpp"

namespace starsem::codelets {

/// J ε, the strain times the Jacobian, from the derivatives of u along ξ, η and ζ.
template <class T>
STARSEM_INLINE Sym3<T> scaled_strain(const Metric<T>& m, const Frame<T>& du) {
  const Vec3<T> ux = scaled_gradient(m, du.xi.x, du.eta.x, du.zeta.x);
  const Vec3<T> uy = scaled_gradient(m, du.xi.y, du.eta.y, du.zeta.y);
  const Vec3<T> uz = scaled_gradient(m, du.xi.z, du.eta.z, du.zeta.z);
  return {ux.x, uy.y, uz.z, (uy.z + uz.y) / 2, (ux.z + uz.x) / 2, (ux.y + uy.x) / 2};
}

}  // namespace starsem::codelets
