#pragma once

#include "starsem/fields.hpp"

namespace starsem {

/// Products of the adjoint (†) and forward strains, with θ the trace and d the deviator.
template <class T>
struct alignas(2 * sizeof(T)) StrainProducts {
  T dilatation;  ///< θ† θ
  T deviator;    ///< d† : d
};

/// Adds one step to the sums behind the kernels of κ and μ, at the points of a run of elements.
template <class Real>
struct KernelElastic {
  static constexpr const char* name = "kernel_elastic";

  Elements<Real> elements;
  View<const Vec3<Real>> displacement;
  View<const Vec3<Real>> adjoint_displacement;
  View<StrainProducts<Real>> sums;
};

}  // namespace starsem
