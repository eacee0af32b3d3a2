#pragma once

#include "starsem/fields.hpp"

namespace starsem {

/// Products of the adjoint χ̈† with the forward field and with itself.
template <class T>
struct alignas(4 * sizeof(T)) FluidProducts {
  T displacement;          ///< ∇χ̈† · ∇χ
  T acceleration;          ///< ∇χ̈† · ∇χ̈
  T adjoint_acceleration;  ///< ∇χ̈† · ∇χ̈†
  T pressure;              ///< χ̈† χ̈
};

/// Adds one step to the sums behind a fluid's kernels, at the points of a run of elements.
template <class Real>
struct KernelAcoustic {
  static constexpr const char* name = "kernel_acoustic";

  Elements<Real> elements;
  View<const Real> potential;
  View<const Real> acceleration;
  View<const Real> adjoint_acceleration;
  View<FluidProducts<Real>> sums;
};

}  // namespace starsem
