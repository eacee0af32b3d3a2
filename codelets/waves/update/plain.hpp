// The update of the plain nodes, which keep their momentum P, under `stormer3` or with snapshots.
// UpdateSolid or UpdateFluid then takes the tracked nodes alone.
#pragma once

#include "starsem/fields.hpp"
#include "starsem/variant.hpp"

namespace starsem::codelets {

/// The momenta of the plain nodes in the steps before step n. They are empty under `newmark`.
template <class Value>
struct PastMomenta {
  View<const Value> previous, oldest;  ///< Pⁿ⁻¹ and Pⁿ⁻²
};

/// Sums and extrapolation commute, so M v = (13 Pⁿ − 2 Pⁿ⁻¹ + Pⁿ⁻²)/12 at step n + ½.
template <class Real, class Value>
STARSEM_INLINE Value extrapolated(const Value& momentum, const Value& previous,
                                  const Value& oldest) {
  return momentum + (Real{1} / 12) * ((momentum - previous) - (previous - oldest));
}

/// M v at step n + ½, under either scheme.
template <class Real, class Value>
STARSEM_INLINE Value moving_momentum(const Value& momentum, const PastMomenta<Value>& past,
                                     std::size_t node) {
  if (past.previous.empty()) return momentum;
  return extrapolated<Real>(momentum, past.previous[node], past.oldest[node]);
}

/// u += Δt v at plain nodes. A Value is a solid's vector, or a fluid's scalar. It writes only the
/// arrays that are not empty, and so moves no node if `value` is.
template <class Real, class Value>
struct UpdatePlain {
  static constexpr bool is_solid = !std::is_same_v<Value, Real>;
  static constexpr const char* name = is_solid ? "update_plain_solid" : "update_plain_fluid";

  View<const std::conditional_t<is_solid, Impulse<Real>, Real>> impulse;  ///< Pⁿ
  View<const Real> inverse_mass;  ///< of a fluid; a solid's lies within the impulse
  PastMomenta<Value> past;
  Real dt;
  View<Value> value{};               ///< u or χ
  View<Value> saved_momentum{};      ///< takes Pⁿ
  View<Value> saved_value{};         ///< takes u of step n
  View<Value> saved_velocity{};      ///< takes v of step n + ½
  View<Value> saved_acceleration{};  ///< has v of step n − ½, and takes Δv/Δt

  STARSEM_INLINE const Value& momentum_at(std::size_t node) const {
    if constexpr (is_solid) {
      return impulse[node].sum;
    } else {
      return impulse[node];
    }
  }
  STARSEM_INLINE Real inverse_mass_at(std::size_t node) const {
    if constexpr (is_solid) {
      return impulse[node].inverse_mass;
    } else {
      return inverse_mass[node];
    }
  }
};

template <class Real, class Value>
struct PlainMotion {
  Value momentum;  ///< M v at step n + ½
  Real inverse_mass, dt;

  STARSEM_INLINE Value velocity() const { return inverse_mass * momentum; }
  STARSEM_INLINE Value moved(const Value& value) const {
    return value + (dt * inverse_mass) * momentum;
  }
  STARSEM_INLINE Value acceleration(const Value& old_velocity) const {
    return (1 / dt) * (velocity() - old_velocity);
  }
};

template <class Real, class Value>
STARSEM_INLINE PlainMotion<Real, Value> motion_of(const UpdatePlain<Real, Value>& op,
                                                  std::size_t node) {
  return {moving_momentum<Real>(op.momentum_at(node), op.past, node), op.inverse_mass_at(node),
          op.dt};
}

template <class Target, class Real, class Value>
void reference(const UpdatePlain<Real, Value>& op, const Launch& launch) {
  Target::for_each(launch, op.impulse.size, [op] STARSEM_HOST_DEVICE(std::size_t node) {
    const Value momentum = op.momentum_at(node);
    const Value value = op.value.empty() ? Value{} : op.value[node];
    const PlainMotion<Real, Value> motion = motion_of(op, node);
    if (!op.saved_acceleration.empty())
      op.saved_acceleration[node] = motion.acceleration(op.saved_acceleration[node]);
    if (!op.saved_velocity.empty()) op.saved_velocity[node] = motion.velocity();
    if (!op.saved_value.empty()) op.saved_value[node] = value;
    if (!op.saved_momentum.empty()) op.saved_momentum[node] = momentum;
    if (!op.value.empty()) op.value[node] = motion.moved(value);
  });
}

}  // namespace starsem::codelets
