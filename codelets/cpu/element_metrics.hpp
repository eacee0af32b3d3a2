// The metrics along a row of points, with an element in each lane, as functions of (i, ξ).
#pragma once

#include "codelets/cpu/simd.hpp"
#include "starsem/basis.hpp"
#include "starsem/hexahedron.hpp"

namespace starsem::codelets {

/// As metric_of(), but with no copy of a struct of packs, which would go through memory.
template <class T>
STARSEM_INLINE Metric<T> metric_across(const Vec3<T>& xi, const Vec3<T>& eta, const Vec3<T>& zeta) {
  Metric<T> m{{cross(eta, zeta), cross(zeta, xi), cross(xi, eta)}, {}};
  m.jacobian = dot(xi, m.cofactor.xi);
  return m;
}

/// One for each point, or with a `stride` of zero, one for all.
template <class T>
class StoredRow {
 public:
  STARSEM_INLINE StoredRow(const T* packs, int stride) : packs_(packs), stride_(stride) {}

  STARSEM_INLINE Metric<T> operator()(int i, NumberOf<T> /*xi*/) const {
    return of_packs<Metric<T>>([&](int r) { return packs_[i * stride_ + r]; });
  }

 private:
  const T* packs_;
  int stride_;
};

/// The tangent along ξ is constant in a row, and the other two are linear.
template <class T>
class TrilinearRow {
 public:
  STARSEM_INLINE TrilinearRow(const Hexahedron<T>& h, NumberOf<T> eta, NumberOf<T> zeta)
      : eta_slope_(h.xi_eta + zeta * h.xi_eta_zeta),
        zeta_slope_(h.xi_zeta + eta * h.xi_eta_zeta),
        xi_(h.xi + zeta * h.xi_zeta + eta * eta_slope_),
        eta_(h.eta + zeta * h.eta_zeta),
        zeta_(h.zeta + eta * h.eta_zeta) {}

  STARSEM_INLINE Metric<T> operator()(int /*i*/, NumberOf<T> xi) const {
    return metric_across(xi_, eta_ + xi * eta_slope_, zeta_ + xi * zeta_slope_);
  }

 private:
  Vec3<T> eta_slope_, zeta_slope_, xi_, eta_, zeta_;
};

/// All those of row j of level k, from the packs of a Hexahedron.
template <class T>
STARSEM_INLINE void find_row_metrics(const T* shape, const Basis<NumberOf<T>>& basis, int j, int k,
                                     Metric<T>* metrics) {
  TrilinearRow<T> row(of_packs<Hexahedron<T>>([&](int i) { return shape[i]; }), basis.point[j],
                      basis.point[k]);
#pragma GCC unroll 1
  for (int i = 0; i <= basis.degree; ++i) store_packs<T>(metrics[i], row(i, basis.point[i]));
}

}  // namespace starsem::codelets
