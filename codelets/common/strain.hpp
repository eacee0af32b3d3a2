#pragma once

#include "codelets/common/quotient.hpp"
#include "starsem/hexahedron.hpp"
#include "starsem/storage.hpp"

namespace starsem::codelets {

/// J ε, the strain times the Jacobian, from the derivatives of u along ξ, η and ζ.
template <class T>
STARSEM_INLINE Sym3<T> scaled_strain(const Metric<T>& m, const Frame<T>& du) {
  const Vec3<T> ux = scaled_gradient(m, du.xi.x, du.eta.x, du.zeta.x);
  const Vec3<T> uy = scaled_gradient(m, du.xi.y, du.eta.y, du.zeta.y);
  const Vec3<T> uz = scaled_gradient(m, du.xi.z, du.eta.z, du.zeta.z);
  return {ux.x, uy.y, uz.z, (uy.z + uz.y) / 2, (ux.z + uz.x) / 2, (ux.y + uy.x) / 2};
}

/// J σ ∇ξ_α for each direction α.
template <class T>
STARSEM_INLINE Frame<T> flux_of(const Metric<T>& m, const Sym3<T>& stress) {
  return {stress * m.cofactor.xi, stress * m.cofactor.eta, stress * m.cofactor.zeta};
}

/// A strain as its trace and deviator, in the order of `strain_planes`.
template <class T>
struct SplitStrain {
  Pair<T> plane[strain_planes];

  STARSEM_INLINE const T& trace() const { return plane[0].first; }
  STARSEM_INLINE Sym3<T> deviator() const {
    return {plane[0].second, plane[1].first, -plane[0].second - plane[1].first,
            plane[1].second, plane[2].first, plane[2].second};
  }
  /// In Voigt order, with the shear entries doubled.
  STARSEM_INLINE Sym3<T> engineering() const {
    const T mean = trace() / 3;
    const Sym3<T> d = deviator();
    return {d.xx + mean, d.yy + mean, d.zz + mean, 2 * d.yz, 2 * d.xz, 2 * d.xy};
  }
};

template <class T, class Real>
STARSEM_INLINE SplitStrain<T> split(const Sym3<T>& e, Real third) {
  const T dilatation = trace(e);
  return {
      {{dilatation, e.xx - third * dilatation}, {e.yy - third * dilatation, e.yz}, {e.xz, e.xy}}};
}

template <class Real, class T>
STARSEM_INLINE SplitStrain<T> split_strain(const Metric<T>& m, const Frame<T>& du) {
  return split(quotient(1.0F, m.jacobian) * scaled_strain(m, du), Real(1.0 / 3));
}

}  // namespace starsem::codelets
