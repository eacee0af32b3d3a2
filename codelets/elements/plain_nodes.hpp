// The formulas of UpdatePlain, which the forces call too.
#pragma once

#include "codelets/elements/streaming.hpp"
#include "starsem/operations/update_plain.hpp"
#include "starsem/variant.hpp"

namespace starsem::codelets {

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

/// The most that an update does. A GPU has a loop for each, since the lighter can load more nodes
/// at once.
enum class UpdateLoad : std::uint8_t {
  bare,    ///< it moves the nodes under `newmark`
  saving,  ///< and saves their values or velocities
  any,
};

template <class Real, class Value>
STARSEM_INLINE UpdateLoad load_of(const UpdatePlain<Real, Value>& op) {
  if (op.value.empty() || !op.past.previous.empty() || !op.saved_momentum.empty() ||
      !op.saved_acceleration.empty())
    return UpdateLoad::any;
  return op.saved_value.empty() && op.saved_velocity.empty() ? UpdateLoad::bare
                                                             : UpdateLoad::saving;
}

/// What an update reads of a node, which a loop may do for several before it writes any.
template <class Real, class Value>
struct PlainNode {
  Value momentum, previous, oldest, value;
  Real inverse_mass;
};

template <UpdateLoad Most = UpdateLoad::any, class Real, class Value>
STARSEM_INLINE PlainNode<Real, Value> load_plain(const UpdatePlain<Real, Value>& op,
                                                 std::size_t node) {
  PlainNode<Real, Value> own{};
  if constexpr (UpdatePlain<Real, Value>::is_solid) {
    const Impulse<Real> impulse = read_once(op.impulse[node]);
    own.momentum = impulse.sum;
    own.inverse_mass = impulse.inverse_mass;
  } else {
    own.momentum = read_once(op.impulse[node]);
    own.inverse_mass = read_once(op.inverse_mass[node]);
  }
  if (Most != UpdateLoad::any || !op.value.empty()) own.value = op.value[node];
  if (Most == UpdateLoad::any && !op.past.previous.empty()) {
    own.previous = read_once(op.past.previous[node]);
    own.oldest = read_once(op.past.oldest[node]);
  }
  return own;
}

template <UpdateLoad Most = UpdateLoad::any, class Real, class Value>
STARSEM_INLINE void store_plain(const UpdatePlain<Real, Value>& op, std::size_t node,
                                const PlainNode<Real, Value>& own) {
  const PlainMotion<Real, Value> motion{
      Most != UpdateLoad::any || op.past.previous.empty()
          ? own.momentum
          : extrapolated<Real>(own.momentum, own.previous, own.oldest),
      own.inverse_mass, op.dt};
  if (Most != UpdateLoad::any || !op.value.empty()) op.value[node] = motion.moved(own.value);
  if (Most == UpdateLoad::bare) return;
  if (!op.saved_velocity.empty()) write_once(op.saved_velocity[node], motion.velocity());
  if (!op.saved_value.empty()) write_once(op.saved_value[node], own.value);
  if (Most == UpdateLoad::saving) return;
  if (!op.saved_acceleration.empty())
    op.saved_acceleration[node] = motion.acceleration(op.saved_acceleration[node]);
  if (!op.saved_momentum.empty()) write_once(op.saved_momentum[node], own.momentum);
}

template <class Target, class Real, class Value>
void reference(const UpdatePlain<Real, Value>& op, const Launch& launch) {
  const std::size_t count = op.tiles.empty() ? op.impulse.size : op.tiles.size * tile_nodes;
  Target::for_each(launch, count, [op] STARSEM_HOST_DEVICE(std::size_t i) {
    const std::size_t node =
        op.tiles.empty() ? i : op.tiles[i / tile_nodes] * tile_nodes + i % tile_nodes;
    if (node < op.impulse.size) store_plain(op, node, load_plain(op, node));
  });
}

/// After all of a force.
template <class Target, class Real, class Value>
void reference(const Advance<Real, Value>& advance, const Launch& launch) {
  Target::for_each(launch, advance.group_of_tile.size * tile_nodes,
                   [advance] STARSEM_HOST_DEVICE(std::size_t node) {
                     if (advance.takes(node / tile_nodes))
                       store_plain(advance.update, node, load_plain(advance.update, node));
                   });
}

}  // namespace starsem::codelets
