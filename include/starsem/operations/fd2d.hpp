// Fourth-order staggered differences of velocity and stress in the x-z plane.
//
// A block is a strip of whole columns. An array holds, column by column, `nz` numbers of each of
// its components in turn: (v_x, v_z), (σ_xx, σ_xz, σ_zz), (b_x, b_z), or (λ + 2μ, λ, μ). The
// materials include Δt/h and the scaling. z wraps round. Arrays start on 16-byte boundaries.
#pragma once

#include "starsem/fields.hpp"
#include "starsem/storage.hpp"

namespace starsem {

/// field ← damping_x damping_z (field + material · differences of `other`).
template <class Stored>
struct StaggeredUpdate {
  int nx, nz;
  int first, count;  ///< the columns to advance
  View<Stored> field;
  View<const Stored> other;
  /// Two more columns of `other` on each side, which may lack σ_zz.
  View<const Stored> before, after;
  View<const Stored> material;
  View<const Stored> damping_x, damping_z;
};

template <class Real, class Stored = Real>
struct Fd2dVelocity : StaggeredUpdate<Stored> {
  static constexpr const char* name = is_half<Stored> ? "fd2d_velocity_fp16" : "fd2d_velocity";
  static constexpr int components = 2;
};

template <class Real, class Stored = Real>
struct Fd2dStress : StaggeredUpdate<Stored> {
  static constexpr const char* name = is_half<Stored> ? "fd2d_stress_fp16" : "fd2d_stress";
  static constexpr int components = 3;
};

}  // namespace starsem
