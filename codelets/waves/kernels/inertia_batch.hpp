// The sums of KernelInertia over consecutive steps, from u and v† alone.
//
// Adjoint step k meets forward step n, and a† = Δv†/Δt. Both fields start from rest, so by parts
//   Σ a†ᵏ · aⁿ = Σ (a†ᵏ − a†ᵏ⁻¹) · (uⁿ⁺¹ − uⁿ)/Δt².
// The two sides agree only once the sums have all the steps. After the steps from the last to n,
// the right side is still too large by a†ᵏ · v/Δt, with v at step n − ½. A step in
// which a† = 0 takes that away.
#pragma once

#include "starsem/operations/kernel_inertia.hpp"
#include "starsem/variant.hpp"

namespace starsem::codelets {

/// A node moves 24 B for each step, and 84 B for the batch. The steps are added one by one, so the
/// bits do not depend on how they are cut into batches.
template <class Real>
struct KernelInertiaBatch {
  static constexpr const char* name = "kernel_inertia_batch";
  static constexpr int capacity = 16;

  int steps;
  const Vec3<Real>* displacement[capacity + 1];  ///< uⁿ⁺¹ of the first step, and then uⁿ of each
  const Vec3<Real>* adjoint_velocity[capacity];  ///< after each step
  View<Vec3<Real>> last_velocity, last_change;   ///< v† and Δv† of the step before
  View<InertiaProducts<Real>> sums;
  Real dt;
};

/// What a node carries from step to step.
template <class Real>
struct InertiaTally {
  Vec3<Real> velocity, change;  ///< of the adjoint field
  InertiaProducts<Real> sums;
};

template <class Real>
STARSEM_INLINE InertiaTally<Real> next_tally(const Vec3<Real>& last_velocity,
                                             const Vec3<Real>& last_change,
                                             const InertiaProducts<Real>& sums,
                                             const Vec3<Real>& velocity, const Vec3<Real>& u,
                                             const Vec3<Real>& later_u, Real per_dt) {
  const Vec3<Real> change = velocity - last_velocity;
  const Vec3<Real> a = per_dt * change;
  const Vec3<Real> jerk = (per_dt * per_dt) * (change - last_change);
  return {Real{1} * velocity,
          velocity - last_velocity,
          {sums.displacement + dot(a, u), sums.acceleration + dot(jerk, per_dt * (later_u - u)),
           sums.adjoint_acceleration + dot(a, a)}};
}

template <class Target, class Real>
void reference(const KernelInertiaBatch<Real>& op, const Launch& launch) {
  Target::for_each(launch, op.sums.size, [op] STARSEM_HOST_DEVICE(std::size_t node) {
    InertiaTally<Real> tally{op.last_velocity[node], op.last_change[node], op.sums[node]};
    Vec3<Real> later_u = op.displacement[0][node];
    for (int step = 0; step < op.steps; ++step) {
      const Vec3<Real> u = op.displacement[step + 1][node];
      tally = next_tally(tally.velocity, tally.change, tally.sums, op.adjoint_velocity[step][node],
                         u, later_u, 1 / op.dt);
      later_u = u;
    }
    op.last_velocity[node] = tally.velocity;
    op.last_change[node] = tally.change;
    op.sums[node] = tally.sums;
  });
}

}  // namespace starsem::codelets
