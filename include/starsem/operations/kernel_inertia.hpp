#pragma once

#include "starsem/fields.hpp"

namespace starsem {

/// Products of the adjoint acceleration a† with the forward field and with itself.
template <class Real>
struct InertiaProducts {
  Real displacement;          ///< a† · u
  Real acceleration;          ///< a† · a
  Real adjoint_acceleration;  ///< a† · a†
};

/// Adds one step to the sums behind the density kernel and the Hessians. They are the same for all
/// the elements that meet at a node, so they are kept per node.
template <class Real>
struct KernelInertia {
  static constexpr const char* name = "kernel_inertia";

  View<const Vec3<Real>> displacement;
  View<const Vec3<Real>> acceleration;
  View<const Vec3<Real>> adjoint_acceleration;
  View<InertiaProducts<Real>> sums;
};

}  // namespace starsem
