#pragma once

#include "codelets/elements/gradient.hpp"
#include "codelets/elements/strain.hpp"
#include "starsem/operations/strain.hpp"

namespace starsem::codelets {

template <class Real>
struct Gradient<Strain<Real>> {
  STARSEM_INLINE static View<const Vec3<Real>> field(const Strain<Real>& op) {
    return op.displacement;
  }

  template <class T>
  STARSEM_INLINE static SplitStrain<T> result(const Metric<T>& m, const Frame<T>& du,
                                              const Vec3<T>& /*u*/) {
    return split_strain<Real>(m, du);
  }

  STARSEM_INLINE static void commit(const Strain<Real>& op, const PointInRun& at,
                                    const SplitStrain<Real>& strain) {
    for (int p = 0; p < strain_planes; ++p) op.strain[at.index(p, strain_planes)] = strain.plane[p];
  }
};

}  // namespace starsem::codelets
