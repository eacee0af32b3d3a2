// The passes over the nodes of the fine levels, between the forces of their sub-steps.
// docs/local-steps.md has the scheme. A Value is a solid's vector, or a fluid's scalar.
#pragma once

#include <cmath>

#include "starsem/fields.hpp"
#include "starsem/variant.hpp"

namespace starsem::codelets {

template <class Real, class Value>
using ImpulseOf = std::conditional_t<components_of<Value> == 3, Impulse<Real>, Real>;

template <class Item>
STARSEM_INLINE auto& sum_of(Item& impulse) {
  if constexpr (std::is_floating_point_v<Item>) {
    return impulse;
  } else {
    return impulse.sum;
  }
}

/// A node on an absorbing face or under an ocean, whose own level has the step h.
template <class Real, class Value>
struct FaceNode {
  using Matrix = std::conditional_t<components_of<Value> == 3, Sym3<Real>, Real>;

  Matrix mobility;  ///< D⁻¹ = (M + M_w nnᵀ + ½h C)⁻¹
  Matrix damping;   ///< ½Δt C
  Real loss;        ///< the mean of that over M
  Real step;        ///< h/Δt
  Real share;       ///< 1 in the block that owns it, and else 0
  LocalId tracked;  ///< its place among the velocities

  /// What a level whose step is `part` of Δt adds to ½Δt C. The neighbours that move with the node
  /// in such a step weigh about as much as ½h C, and the factor makes up for what they take.
  STARSEM_INLINE Real weight(Real part) const {
    const Real x = part * loss;
    const Real moved = x + std::sqrt(1 + x * x);
    return share * part * moved / (moved + x);
  }
};

/// The nodes of one matter in one block that the fine levels touch. Those that other blocks have
/// too come last, and there `rest` has only this block's share of the sum.
template <class Real, class Value>
struct FineNodes {
  View<ImpulseOf<Real, Value>> rest;  ///< r, the impulse that the sub-steps work on
  View<const Real> inverse_mass;      ///< of a fluid; a solid's lies within `rest`
  View<const LocalId> face_of_node;   ///< −1 if it is on none; empty if no node is
  View<const FaceNode<Real, Value>> faces;
  std::size_t first_shared;

  STARSEM_INLINE const FaceNode<Real, Value>* face(std::size_t node) const {
    return face_of_node.empty() || face_of_node[node] < 0 ? nullptr : &faces[face_of_node[node]];
  }
  /// D⁻¹ times an impulse.
  STARSEM_INLINE Value response(std::size_t node, const FaceNode<Real, Value>* on,
                                const Value& impulse) const {
    if (on != nullptr) return on->mobility * impulse;
    if constexpr (components_of<Value> == 3) {
      return rest[node].inverse_mass * impulse;
    } else {
      return inverse_mass[node] * impulse;
    }
  }
};

/// Keeps the r of the last nodes, for a Substep to put back.
template <class Real, class Value>
struct StashLevel {
  static constexpr const char* name =
      components_of<Value> == 3 ? "stash_level_solid" : "stash_level_fluid";

  View<const ImpulseOf<Real, Value>> rest;
  View<Value> kept;
};

template <class Target, class Real, class Value>
void reference(const StashLevel<Real, Value>& op, const Launch& launch) {
  Target::for_each(launch, op.kept.size, [op] STARSEM_HOST_DEVICE(std::size_t i) {
    op.kept[i] = sum_of(op.rest.last(op.kept.size)[i]);
  });
}

enum class Handover : std::uint8_t {
  before_forces,  ///< r = the block's impulse, which at a plain node is its momentum
  to_substeps,    ///< r = what the forces have added, less Δt C v; the impulse loses that
  to_update,      ///< the impulse gains what makes the update's Δv = D⁻¹r
};

/// Between a block's impulse and the fine levels.
template <class Real, class Value>
struct HandOver {
  static constexpr const char* name =
      components_of<Value> == 3 ? "hand_over_solid" : "hand_over_fluid";

  Handover way;
  FineNodes<Real, Value> fine;
  View<const LocalId> nodes;  ///< as the block numbers them
  View<ImpulseOf<Real, Value>> impulse;
  View<const Value> velocity{};                      ///< of the block's tracked nodes
  View<const std::uint8_t> owns_shared{};            ///< 1 where no lower block has the node
  View<const ImpulseOf<Real, Value>> shared_sums{};  ///< the assembled r
  View<Value> change{};                              ///< if not empty, takes Δv
};

template <class Real, class Value>
STARSEM_INLINE void to_substeps(const HandOver<Real, Value>& op, std::size_t i) {
  Value& impulse = sum_of(op.impulse[op.nodes[i]]);
  Value left = sum_of(op.fine.rest[i]);
  if (const auto* face = op.fine.face(i))
    left += Real{2} * (face->damping * op.velocity[face->tracked]);
  const bool is_own = i < op.fine.first_shared || op.owns_shared[i - op.fine.first_shared] != 0;
  sum_of(op.fine.rest[i]) = is_own ? impulse - left : Value{};
  impulse = left;
}

template <class Real, class Value>
STARSEM_INLINE void to_update(const HandOver<Real, Value>& op, std::size_t i) {
  const auto* face = op.fine.face(i);
  Value sum =
      sum_of(i < op.fine.first_shared ? op.fine.rest[i] : op.shared_sums[i - op.fine.first_shared]);
  if (!op.change.empty()) op.change[i] = op.fine.response(i, face, sum);
  if (face != nullptr) sum += (1 - face->step) * (face->damping * (face->mobility * sum));
  sum_of(op.impulse[op.nodes[i]]) += sum;
}

template <class Target, class Real, class Value>
void reference(const HandOver<Real, Value>& op, const Launch& launch) {
  if (op.way == Handover::before_forces) {
    Target::for_each(launch, op.nodes.size, [op] STARSEM_HOST_DEVICE(std::size_t i) {
      op.fine.rest[i] = op.impulse[op.nodes[i]];
    });
  } else if (op.way == Handover::to_substeps) {
    Target::for_each(launch, op.nodes.size,
                     [op] STARSEM_HOST_DEVICE(std::size_t i) { to_substeps(op, i); });
  } else {
    Target::for_each(launch, op.nodes.size,
                     [op] STARSEM_HOST_DEVICE(std::size_t i) { to_update(op, i); });
  }
}

/// Begins a sub-step of one level: w = D⁻¹r at the nodes of that level and the finer ones. Then r
/// goes back to what was stashed, and loses the faces' part of N w. The forces take off the rest.
template <class Real, class Value>
struct Substep {
  static constexpr const char* name = components_of<Value> == 3 ? "substep_solid" : "substep_fluid";

  FineNodes<Real, Value> fine;
  std::size_t first;           ///< of the level's nodes that are not shared
  View<const LocalId> shared;  ///< the others, counted from the first shared node
  View<const ImpulseOf<Real, Value>> shared_sums;  ///< the assembled r at those
  View<const Value> stashed;                       ///< of the last nodes
  View<Value> value;                               ///< w
  Real part;                                       ///< h/Δt
};

template <class Target, class Real, class Value>
void reference(const Substep<Real, Value>& op, const Launch& launch) {
  const std::size_t own = op.fine.first_shared - op.first;
  Target::for_each(launch, own + op.shared.size, [op, own] STARSEM_HOST_DEVICE(std::size_t i) {
    const std::size_t node = i < own ? op.first + i : op.fine.first_shared + op.shared[i - own];
    const std::size_t from_end = op.value.size - node;
    const auto* face = op.fine.face(node);
    Value& rest = sum_of(op.fine.rest[node]);
    const Value value =
        op.fine.response(node, face, i < own ? rest : sum_of(op.shared_sums[i - own]));
    op.value[node] = value;
    if (from_end <= op.stashed.size) rest = op.stashed[op.stashed.size - from_end];
    if (face != nullptr) rest += -face->weight(op.part) * (face->damping * value);
  });
}

/// values[i] = field[nodes[i]].
template <class Real>
struct PickNodes {
  static constexpr const char* name = "pick_nodes";

  View<const LocalId> nodes;
  View<const Vec3<Real>> field;
  View<Vec3<Real>> values;
};

template <class Target, class Real>
void reference(const PickNodes<Real>& op, const Launch& launch) {
  Target::for_each(launch, op.nodes.size, [op] STARSEM_HOST_DEVICE(std::size_t i) {
    op.values[i] = op.field[op.nodes[i]];
  });
}

}  // namespace starsem::codelets
