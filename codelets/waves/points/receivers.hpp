// Receivers are too small to be tasks. They sample step n just before the update, from its
// arguments. A node that is not tracked has only its momentum, so each tap keeps the last velocity.
#pragma once

#include "codelets/waves/update/fluid.hpp"
#include "codelets/waves/update/plain.hpp"
#include "codelets/waves/update/solid.hpp"

namespace starsem::codelets {

/// What one node contributes to one receiver.
template <class Real>
struct Tap {
  LocalId node;
  Real value;           ///< φ, its basis function at the receiver
  Vec3<Real> gradient;  ///< ∇φ, and in a fluid ∇φ/ρ
};

template <class Real>
struct Sample {
  Vec3<Real> displacement, velocity, acceleration;
  Sym3<Real> strain;  ///< is sampled in a solid only
  Real pressure;      ///< and this in a fluid only
};

template <class Real>
STARSEM_INLINE Sample<Real> operator+(const Sample<Real>& a, const Sample<Real>& b) {
  return {a.displacement + b.displacement, a.velocity + b.velocity, a.acceleration + b.acceleration,
          a.strain + b.strain, a.pressure + b.pressure};
}

template <class Real>
STARSEM_INLINE Sample<Real> share_of(const UpdateSolid<Real>& op,
                                     const PastMomenta<Vec3<Real>>& past, const Tap<Real>& tap,
                                     Vec3<Real>& last) {
  NodeMotion<Real> motion{op.displacement[tap.node], last, {}, 0};
  if (static_cast<std::size_t>(tap.node) >= first_tracked(op)) {
    motion = motion_of(op, tap.node);
  } else {
    last = op.impulse[tap.node].inverse_mass *
           moving_momentum<Real>(op.impulse[tap.node].sum, past, tap.node);
    motion.velocity_change = last - motion.old_velocity;
  }
  return {tap.value * motion.displacement,
          tap.value * (motion.old_velocity + Real{0.5} * motion.velocity_change),
          tap.value * motion.acceleration(op.dt), outer(tap.gradient, motion.displacement), 0};
}

template <class Real>
STARSEM_INLINE Sample<Real> share_of(const UpdateFluid<Real>& op, const PastMomenta<Real>& past,
                                     const Tap<Real>& tap, Vec3<Real>& last) {
  FluidMotion<Real> motion{op.potential[tap.node], last.x, 0};
  if (static_cast<std::size_t>(tap.node) >= first_tracked(op)) {
    motion = motion_of(op, tap.node);
  } else {
    last.x =
        op.inverse_mass[tap.node] * moving_momentum<Real>(op.impulse[tap.node], past, tap.node);
    motion.rate_change = last.x - motion.old_rate;
  }
  const Real acceleration = motion.rate_change / op.dt;
  return {motion.potential * tap.gradient,
          (motion.old_rate + motion.rate_change / 2) * tap.gradient,
          acceleration * tap.gradient,
          {},
          -tap.value * acceleration};
}

template <class Real, class Update>
struct Record {
  static constexpr const char* name =
      std::is_same_v<Update, UpdateSolid<Real>> ? "record_solid" : "record_fluid";

  View<const Tap<Real>> taps;      ///< equally many for each receiver
  View<Vec3<Real>> last_velocity;  ///< for each tap; in a fluid, x alone
  Update update;
  PastMomenta<std::conditional_t<std::is_same_v<Update, UpdateSolid<Real>>, Vec3<Real>, Real>> past;
  View<Sample<Real>> samples;
};

template <class Target, class Real, class Update>
void reference(const Record<Real, Update>& op, const Launch& launch) {
  const int taps = static_cast<int>(op.taps.size / op.samples.size);
  Target::sum_groups(launch, op.samples, taps,
                     [op, taps] STARSEM_HOST_DEVICE(std::size_t receiver, int i) {
                       const std::size_t tap = receiver * taps + i;
                       return share_of(op.update, op.past, op.taps[tap], op.last_velocity[tap]);
                     });
}

}  // namespace starsem::codelets
