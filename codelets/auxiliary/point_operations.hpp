// Sources and receivers. They are too small to be tasks, and run inside force and update.
#pragma once

#include "codelets/update_solid/formula.hpp"

namespace starsem::codelets {

/// The force that one source, at unit amplitude, puts on one node.
template <class Real>
struct Load {
  Vec3<Real> force;
  LocalId source;
};

/// impulse += Δt Σ amplitude · load. The loads are grouped by node, so their order is fixed.
template <class Real>
struct AddSources {
  static constexpr const char* name = "add_sources";

  View<const LocalId> nodes;
  View<const LocalId> first_load;  ///< of each node, and then the number of loads
  View<const Load<Real>> loads;
  View<const Real> amplitudes;  ///< of each source at this step
  View<Impulse<Real>> impulse;
  Real dt;
};

struct AddSourcesReference {
  template <class Target, class Real>
  static void run(const AddSources<Real>& op, const Launch& launch) {
    Target::for_each(launch, op.nodes.size, [op] STARSEM_HOST_DEVICE(std::size_t i) {
      Vec3<Real> force{};
      for (LocalId l = op.first_load[i]; l < op.first_load[i + 1]; ++l) {
        force += op.amplitudes[op.loads[l].source] * op.loads[l].force;
      }
      op.impulse[op.nodes[i]].sum += op.dt * force;
    });
  }
};

/// What one node contributes to one receiver.
template <class Real>
struct Tap {
  LocalId node;
  Real value;           ///< φ, its basis function at the receiver
  Vec3<Real> pressure;  ///< −κ∇φ
};

template <class Real>
struct Sample {
  Vec3<Real> displacement, velocity, acceleration;
  Real pressure;
};

template <class Real>
STARSEM_INLINE Sample<Real> operator+(const Sample<Real>& a, const Sample<Real>& b) {
  return {a.displacement + b.displacement, a.velocity + b.velocity, a.acceleration + b.acceleration,
          a.pressure + b.pressure};
}

/// Samples step n at each receiver, just before UpdateSolid, from tracked nodes.
template <class Real>
struct Record {
  static constexpr const char* name = "record";

  View<const Tap<Real>> taps;  ///< equally many for each receiver
  View<const Vec3<Real>> displacement;
  View<const Impulse<Real>> impulse;
  View<const Vec3<Real>> velocity;
  View<const Sym3<Real>> damping;
  View<Sample<Real>> samples;
  Real dt;
};

struct RecordReference {
  template <class Target, class Real>
  static void run(const Record<Real>& op, const Launch& launch) {
    const int taps = static_cast<int>(op.taps.size / op.samples.size);
    Target::sum_groups(
        launch, op.samples, taps, [op, taps] STARSEM_HOST_DEVICE(std::size_t receiver, int i) {
          const Tap<Real> tap = op.taps[receiver * taps + i];
          const NodeMotion<Real> motion = motion_of(op, tap.node);
          return Sample<Real>{
              tap.value * motion.displacement,
              tap.value * (motion.old_velocity + Real{0.5} * motion.velocity_change),
              tap.value * motion.acceleration(op.dt), dot(tap.pressure, motion.displacement)};
        });
  }
};

}  // namespace starsem::codelets
