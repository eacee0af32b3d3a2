#pragma once

#include "starsem/fields.hpp"

namespace starsem {

/// Takes a fluid from step n to step n + 1, as UpdateSolid does a solid, with χ in place of u.
/// The arrays start on 16-byte boundaries.
template <class Real>
struct UpdateFluid {
  static constexpr const char* name = "update_fluid";

  View<Real> potential;
  View<Real> impulse;
  View<const Real> inverse_mass;  ///< 0 on free faces
  View<Real> rate;                ///< χ̇ of the tracked nodes, at step n − ½ on entry
  View<const Real> damping;
  View<Real> saved_potential;     ///< if not empty, takes χ of step n at the tracked nodes
  View<Real> saved_acceleration;  ///< takes χ̈ likewise; both are empty or neither
  Real dt;
};

}  // namespace starsem
