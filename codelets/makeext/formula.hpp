#pragma once

#include "starsem/operations/makeext.hpp"
#include "starsem/variant.hpp"

namespace starsem::codelets {

/// Extrapolates `value` in place, and leaves its old self in `oldest`.
template <class Real, class T>
STARSEM_INLINE void extrapolate(const Extrapolation<Real>& w, T& value, const T& previous,
                                T& oldest) {
  const T current = value;
  value = w.scale * (w.e1 * current + w.e2 * previous + w.e3 * oldest);
  oldest = current;
}

struct MakeextVectorReference {
  template <class Target, class Real>
  static void run(const MakeextVector<Real>& op, const Launch& launch) {
    Target::for_each(launch, op.value.size, [op] STARSEM_HOST_DEVICE(std::size_t i) {
      extrapolate(op.weights, op.value[i].sum, op.previous[i], op.oldest[i]);
    });
  }
};

struct MakeextScalarReference {
  template <class Target, class Real>
  static void run(const MakeextScalar<Real>& op, const Launch& launch) {
    Target::for_each(launch, op.value.size, [op] STARSEM_HOST_DEVICE(std::size_t i) {
      extrapolate(op.weights, op.value[i], op.previous[i], op.oldest[i]);
    });
  }
};

}  // namespace starsem::codelets
