// Receivers are too small to be tasks. They sample step n just before the update, from its
// arguments, at tracked nodes.
#pragma once

#include "codelets/waves/update/fluid/formula.hpp"
#include "codelets/waves/update/solid/formula.hpp"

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
STARSEM_INLINE Sample<Real> share_of(const UpdateSolid<Real>& op, const Tap<Real>& tap) {
  const NodeMotion<Real> motion = motion_of(op, tap.node);
  return {tap.value * motion.displacement,
          tap.value * (motion.old_velocity + Real{0.5} * motion.velocity_change),
          tap.value * motion.acceleration(op.dt), outer(tap.gradient, motion.displacement), 0};
}

template <class Real>
STARSEM_INLINE Sample<Real> share_of(const UpdateFluid<Real>& op, const Tap<Real>& tap) {
  const FluidMotion<Real> motion = motion_of(op, tap.node);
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

  View<const Tap<Real>> taps;  ///< equally many for each receiver
  Update update;
  View<Sample<Real>> samples;
};

template <template <class> class Update>
struct RecordReference {
  template <class Target, class Real>
  static void run(const Record<Real, Update<Real>>& op, const Launch& launch) {
    const int taps = static_cast<int>(op.taps.size / op.samples.size);
    Target::sum_groups(launch, op.samples, taps,
                       [op, taps] STARSEM_HOST_DEVICE(std::size_t receiver, int i) {
                         return share_of(op.update, op.taps[receiver * taps + i]);
                       });
  }
};

}  // namespace starsem::codelets
