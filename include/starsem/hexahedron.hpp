// The geometry of a trilinear element.
#pragma once

#include "starsem/tensor.hpp"

namespace starsem {

/// The map x(ξ, η, ζ) from [−1, 1]³, as the coefficients of its eight monomials.
template <class T>
struct alignas(4 * sizeof(T)) Hexahedron {
  Vec3<T> centre, xi, eta, xi_eta, zeta, xi_zeta, eta_zeta, xi_eta_zeta;
};

template <class T>
STARSEM_INLINE Vec3<T> position(const Hexahedron<T>& h, T xi, T eta, T zeta) {
  return h.centre + xi * h.xi + eta * (h.eta + xi * h.xi_eta) +
         zeta * (h.zeta + xi * h.xi_zeta + eta * (h.eta_zeta + xi * h.xi_eta_zeta));
}

/// ∂x/∂ξ, ∂x/∂η and ∂x/∂ζ. ζ enters last, so that a loop over it shares most of the work.
template <class T, class Real>
STARSEM_INLINE Frame<T> tangents(const Hexahedron<T>& h, Real xi, Real eta, Real zeta) {
  const Vec3<T> xi_slope = h.xi_zeta + eta * h.xi_eta_zeta;
  const Vec3<T> eta_slope = h.eta_zeta + xi * h.xi_eta_zeta;
  return {(h.xi + eta * h.xi_eta) + zeta * xi_slope, (h.eta + xi * h.xi_eta) + zeta * eta_slope,
          h.zeta + eta * h.eta_zeta + xi * xi_slope};
}

/// The Jacobian J, and the cofactors J∇ξ, J∇η and J∇ζ, which need no division.
template <class T>
struct Metric {
  Frame<T> cofactor;
  T jacobian;
};

template <class T>
STARSEM_INLINE Metric<T> metric_of(const Frame<T>& t) {
  const Frame<T> cofactor{cross(t.eta, t.zeta), cross(t.zeta, t.xi), cross(t.xi, t.eta)};
  return {cofactor, dot(t.zeta, cofactor.zeta)};
}

template <class T, class Real>
STARSEM_INLINE Metric<T> metric(const Hexahedron<T>& h, Real xi, Real eta, Real zeta) {
  return metric_of(tangents(h, xi, eta, zeta));
}

/// J∇f, from the derivatives of f along ξ, η and ζ.
template <class T>
STARSEM_INLINE Vec3<T> scaled_gradient(const Metric<T>& m, T d_xi, T d_eta, T d_zeta) {
  return d_xi * m.cofactor.xi + d_eta * m.cofactor.eta + d_zeta * m.cofactor.zeta;
}

}  // namespace starsem
