// What the force operations share: F = −Σ_α D_αᵀ flux_α, for a flux that a law gives.
#pragma once

#include "codelets/elements/element_point.hpp"
#include "codelets/elements/plain_nodes.hpp"
#include "starsem/variant.hpp"

namespace starsem::codelets {

/// Each force operation specialises this with
///   Value                the unknown at a node;
///   field(op)            all of those;
///   sum(impulse)         the part of a node's impulse that takes the force;
/// and with its formula, in which T is a number, or a SIMD pack of them. A law without a state has
///   Material<T>          a few T's, which a loop may load early, or keep in a layout of its own;
///   material(op, at)     those of one point;
///   flux(material, metric, derivatives, weight).
/// A law whose arrays are in planes has
///   forcing(op, point, metric, derivatives, value, weight), where `point` is like a OnePoint;
///   has_direct_term      if not, it reads no `value`, and its direct term is zero;
///   for_each_array(op, visit), which calls visit(array, planes, is_material) for each that it
///                        uses, where `is_material` if it is read by point.material() alone.
/// Such a law may also *filter* its unknown, in straight elements. It then has `filters`, and
///   filtered(op, point, value)    which advances its state, and whose derivatives forcing() gets;
///   digest(metric, derivatives)   one number from those of the unknown, in place of `value`.
template <class Operation>
struct Law;

/// Some of a force's calls may have a law of their own. This then has `Type`, which derives from
/// the operation, and holds(op). Both share what was prepared for the operation.
template <class Operation>
struct OtherForm {};

/// Calls run(op), with the operation in the form that holds.
template <class Operation, class Run>
void in_its_form(const Operation& op, const Run& run) {
  if constexpr (requires { typename OtherForm<Operation>::Type; }) {
    if (OtherForm<Operation>::holds(op)) return run(typename OtherForm<Operation>::Type{op});
  }
  run(op);
}

template <class Operation>
concept HasLaw = requires { typename Law<Operation>::Value; };

/// A force that can be asked to update nodes too.
template <class Operation>
concept MayAdvance = requires(Operation op) { op.advance; };

template <class Operation>
bool is_asked_to_advance(const Operation& op) {
  if constexpr (MayAdvance<Operation>) return !op.advance.empty();
  return false;
}

template <class Operation>
concept InPlanes = requires { Law<Operation>::has_direct_term; };

template <class Operation>
concept HasDirectTerm = Law<Operation>::has_direct_term;

template <class Operation>
concept Filters = Law<Operation>::filters;

template <class Value>
struct Forcing {
  Directions<Value> flux;
  Value direct;  ///< goes straight to the point's own node
};

/// −Δt times the weighted terms at one point of a run of elements.
template <class Operation, class Own = Law<Operation>>
STARSEM_INLINE Forcing<typename Own::Value> forcing_at(const Operation& op, std::size_t index) {
  const ElementPoint point(op.elements, index);
  const auto weight = -op.dt * point.weight();
  if constexpr (Filters<Operation>) {
    const PointInRun at = point.in_run();
    const auto filtered = point.derivatives_by_points([&](int offset) {
      return Own::filtered(
          op, UnwrittenPoint<decltype(op.dt)>{{{at.element, at.point + offset, at.points}}},
          Own::field(op)[op.elements.node_of_point[index + offset]]);
    });
    return Own::forcing(op, OnePoint<decltype(op.dt)>{at}, point.geometry(), filtered,
                        Own::digest(point.geometry(), point.derivatives(Own::field(op))), weight);
  } else if constexpr (InPlanes<Operation>) {
    return Own::forcing(op, OnePoint<decltype(op.dt)>{point.in_run()}, point.geometry(),
                        point.derivatives(Own::field(op)),
                        Own::field(op)[op.elements.node_of_point[index]], weight);
  } else {
    return {Own::flux(Own::material(op, point.in_run()), point.geometry(),
                      point.derivatives(Own::field(op)), weight),
            {}};
  }
}

/// A point's force reads the filter's state at others, so that is advanced apart.
template <class Target, class Operation>
void advance_filter(const Operation& op, const Launch& launch) {
  Target::for_each(launch, op.elements.node_of_point.size,
                   [op] STARSEM_HOST_DEVICE(std::size_t index) {
                     const OnePoint<decltype(op.dt)> at{ElementPoint(op.elements, index).in_run()};
                     Law<Operation>::filtered(
                         op, at, Law<Operation>::field(op)[op.elements.node_of_point[index]]);
                   });
}

template <class Target, class Operation>
void force_by_points(const Operation& op, const Launch& launch) {
  using Value = typename Law<Operation>::Value;
  Target::for_each(launch, op.elements.node_of_point.size,
                   [op] STARSEM_HOST_DEVICE(std::size_t index) {
                     const auto add = [&](LocalId node, const Value& term) {
                       Target::accumulate(Law<Operation>::sum(op.impulse[node]), term);
                     };
                     const Forcing<Value> forcing = forcing_at(op, index);
                     ElementPoint(op.elements, index).spread(forcing.flux, add);
                     if (HasDirectTerm<Operation>)
                       add(op.elements.node_of_point[index], forcing.direct);
                   });
  if constexpr (Filters<Operation>) advance_filter<Target>(op, launch);
}

/// One point at a time.
template <class Target, HasLaw Operation>
void reference(const Operation& op, const Launch& launch) {
  in_its_form(op, [&](const auto& form) { force_by_points<Target>(form, launch); });
  if constexpr (MayAdvance<Operation>) reference<Target>(op.advance, launch);
}

/// The part of a law that all solids share.
template <class Real>
struct SolidLaw {
  using Value = Vec3<Real>;

  template <class Operation>
  STARSEM_INLINE static View<const Value> field(const Operation& op) {
    return op.displacement;
  }
  STARSEM_INLINE static Value& sum(Impulse<Real>& impulse) { return impulse.sum; }
};

/// And all fluids.
template <class Real>
struct FluidLaw {
  using Value = Real;

  template <class Operation>
  STARSEM_INLINE static View<const Real> field(const Operation& op) {
    return op.potential;
  }
  STARSEM_INLINE static Real& sum(Real& impulse) { return impulse; }
};

}  // namespace starsem::codelets
