#pragma once

#include "starsem/operations/force_viscoelastic.hpp"

namespace starsem {

/// Gravity takes three planes: the upward unit vector's (x, y), its z with ρg, and then the two
/// terms of ρH = (ρg/r) I + ρ(4πGρ − 3g/r) r̂r̂ᵀ.
inline constexpr int gravity_planes = 3;

/// ForceViscoelastic in curved elements, with gravity in Cowling's approximation. That adds
///   ½ρg (r̂_i u_j − (r̂·u) δ_ij)             to the stress, and
///   −ρ(Hu)_j − ½ρg (r̂_i ∂_j u_i − r̂_j θ)    to the force per volume.
template <class Real, class Stored = Real>
struct ForceCurvedSolid : ForceViscoelastic<Real, Stored> {
  static constexpr const char* name =
      is_half<Stored> ? "force_curved_solid_fp16" : "force_curved_solid";

  View<const Pair<Real>> gravity;  ///< in `gravity_planes`, or empty
};

}  // namespace starsem
