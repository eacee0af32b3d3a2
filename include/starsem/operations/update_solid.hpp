#pragma once

#include "starsem/fields.hpp"

namespace starsem {

/// Takes a solid from step n to step n + 1, by Newmark's scheme in its leapfrog form.
///
/// At most nodes the impulse is never cleared, so it is the momentum: u += Δt impulse/M.
/// The last `velocity.size` nodes are *tracked*. Their impulse is that of step n alone, and
///   δ = impulse/M,  Δv = δ − E (δ + 2v),  v += Δv,  u += Δt v,  impulse ← 0.
/// E = (2M/Δt + C)⁻¹ C holds the absorbing faces' damping C; it is zero but for the last
/// `damping.size` nodes, which are tracked.
///
/// A solid that rotates about z has no damping, and all its nodes tracked: Δv = δ − ΔtΩ×(2v + Δv).
template <class Real>
struct UpdateSolid {
  static constexpr const char* name = "update_solid";

  View<Vec3<Real>> displacement;
  View<Impulse<Real>> impulse;
  View<Vec3<Real>> velocity;  ///< at step n − ½ on entry
  View<const Sym3<Real>> damping;
  View<Vec3<Real>> saved_displacement;  ///< if not empty, takes u of step n at the tracked nodes
  View<Vec3<Real>> saved_acceleration;  ///< takes Δv/Δt likewise; both are empty or neither
  Real dt;
  Real spin = 0;  ///< ΩΔt
};

}  // namespace starsem
