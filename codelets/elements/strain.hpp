#pragma once

#include "codelets/elements/quotient.hpp"
#include "starsem/hexahedron.hpp"
#include "starsem/storage.hpp"

namespace starsem::codelets {

/// J ∂u_a/∂x_b, from the derivatives of u along ξ, η and ζ.
template <class T>
STARSEM_INLINE T scaled_slope(const Metric<T>& m, const Frame<T>& du, int a, int b) {
  return scaled_gradient(m, du.xi[a], du.eta[a], du.zeta[a])[b];
}

/// J (∂u_a/∂x_b + ∂u_b/∂x_a), as one chain of multiply-adds.
template <class T>
STARSEM_INLINE T scaled_shear(const Metric<T>& m, const Frame<T>& du, int a, int b) {
  return scaled_slope(m, du, a, b) + du.xi[b] * m.cofactor.xi[a] + du.eta[b] * m.cofactor.eta[a] +
         du.zeta[b] * m.cofactor.zeta[a];
}

/// J ε, the strain times the Jacobian, with the shear entries doubled.
template <class T>
STARSEM_INLINE Sym3<T> scaled_engineering_strain(const Metric<T>& m, const Frame<T>& du) {
  return {scaled_slope(m, du, 0, 0), scaled_slope(m, du, 1, 1), scaled_slope(m, du, 2, 2),
          scaled_shear(m, du, 1, 2), scaled_shear(m, du, 0, 2), scaled_shear(m, du, 0, 1)};
}

/// J ε.
template <class T>
STARSEM_INLINE Sym3<T> scaled_strain(const Metric<T>& m, const Frame<T>& du) {
  const Sym3<T> e = scaled_engineering_strain(m, du);
  return {e.xx, e.yy, e.zz, e.yz / 2, e.xz / 2, e.xy / 2};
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
