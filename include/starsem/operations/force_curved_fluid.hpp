#pragma once

#include "starsem/fields.hpp"
#include "starsem/operations/update_plain.hpp"

namespace starsem {

/// The internal force of a fluid in curved elements, which may rotate about z:
///   impulse −= Δt ∫ ∇φ·(k∇χ + ψ) dV,   ψ̇ + 2Ω×ψ = −2Ω×k∇χ.
/// It also advances ψ, so it runs once per step.
template <class Real>
struct ForceCurvedFluid {
  static constexpr const char* name = "force_curved_fluid";

  Elements<Real> elements;
  View<const Real> stiffness;  ///< k, in one plane: 1/ρ, or under gravity ρ
  View<Pair<Real>> coriolis;   ///< what the next ψ_x and ψ_y need of this step, in one plane
  Real spin;                   ///< ΩΔt; it is 0 if `coriolis` is empty
  View<const Real> potential;
  View<Real> impulse;
  Real dt;
  Advance<Real, Real> advance{};
};

}  // namespace starsem
