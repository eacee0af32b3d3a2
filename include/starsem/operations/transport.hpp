// The element operations of transport and flow. Their stiffness is ForceAcoustic.
#pragma once

#include "starsem/fields.hpp"

namespace starsem {

/// sums −= ∫ φ c·∇T dV.
template <class Real>
struct Advection {
  static constexpr const char* name = "transport_advection";

  Elements<Real> elements;
  View<const Real> field;           ///< T, per node
  Vec3<View<const Real>> velocity;  ///< c, per node; if these are empty, it is `drift`
  Vec3<Real> drift;
  View<Real> sums;
  int stride;  ///< reals from one node's sum to the next
};

/// sums += ∫ ∇φ·r dV, with r the force at a node times its inverse mass.
template <class Real>
struct Divergence {
  static constexpr const char* name = "flow_divergence";

  Elements<Real> elements;
  View<const Impulse<Real>> force;
  View<Real> sums;
};

}  // namespace starsem
