#pragma once

#include "starsem/fields.hpp"
#include "starsem/operations/update_plain.hpp"

namespace starsem {

/// The internal force of a fluid, whose displacement is ∇χ/ρ: impulse −= Δt ∫ ∇φ·∇χ/ρ dV.
template <class Real>
struct ForceAcoustic {
  static constexpr const char* name = "force_acoustic";

  Elements<Real> elements;
  View<const Real> inverse_density;  ///< per point
  View<const Real> potential;        ///< χ, per fluid node of the block
  View<Real> impulse;                ///< per fluid node of the block
  Real dt;
  Advance<Real, Real> advance{};
};

}  // namespace starsem
