// What receivers and cameras read of a node at step n, just before the update and from its
// arguments. A node that is not tracked has only its momentum, so its reader keeps the velocity of
// step n − ½ in `last`. Reading the field as it stands between two steps sets that.
#pragma once

#include "codelets/elements/plain_nodes.hpp"
#include "codelets/waves/update/fluid.hpp"
#include "codelets/waves/update/solid.hpp"

namespace starsem::codelets {

template <class Real, class Update>
inline constexpr bool updates_solid = std::is_same_v<Update, UpdateSolid<Real>>;

/// The type of u or χ.
template <class Real, class Update>
using ValueOf = std::conditional_t<updates_solid<Real, Update>, Vec3<Real>, Real>;

/// u or χ, and its first two derivatives in time.
template <class Value>
struct Motion {
  Value value, rate, acceleration;
};

template <class Real>
STARSEM_INLINE Vec3<Real> value_at(const UpdateSolid<Real>& op, std::size_t node) {
  return op.displacement[node];
}

template <class Real>
STARSEM_INLINE Real value_at(const UpdateFluid<Real>& op, std::size_t node) {
  return op.potential[node];
}

template <class Real>
STARSEM_INLINE Motion<Vec3<Real>> motion_at(const UpdateSolid<Real>& op,
                                            const PastMomenta<Vec3<Real>>& past, std::size_t node,
                                            Vec3<Real>& last) {
  NodeMotion<Real> motion{op.displacement[node], last, {}, 0};
  if (node >= first_tracked(op)) {
    motion = motion_of(op, node);
  } else {
    last = op.impulse[node].inverse_mass * moving_momentum<Real>(op.impulse[node].sum, past, node);
    motion.velocity_change = last - motion.old_velocity;
  }
  return {motion.displacement, motion.old_velocity + Real{0.5} * motion.velocity_change,
          motion.acceleration(op.dt)};
}

template <class Real>
STARSEM_INLINE Motion<Real> motion_at(const UpdateFluid<Real>& op, const PastMomenta<Real>& past,
                                      std::size_t node, Real& last) {
  FluidMotion<Real> motion{op.potential[node], last, 0};
  if (node >= first_tracked(op)) {
    motion = motion_of(op, node);
  } else {
    last = op.inverse_mass[node] * moving_momentum<Real>(op.impulse[node], past, node);
    motion.rate_change = last - motion.old_rate;
  }
  return {motion.potential, motion.old_rate + motion.rate_change / 2, motion.rate_change / op.dt};
}

}  // namespace starsem::codelets
