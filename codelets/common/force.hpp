// What the force operations share: F = −Σ_α D_αᵀ flux_α, for a flux that a law gives.
#pragma once

#include "codelets/common/element_point.hpp"
#include "starsem/variant.hpp"

namespace starsem::codelets {

/// Each force operation specialises this with
///   Value                the unknown at a node;
///   field(op)            all of those;
///   sum(impulse)         the part of a node's impulse that takes the force;
///   material(op, at)     what a point's flux needs that can be loaded early;
///   flux(op, at, material, metric, derivatives, weight).
template <class Operation>
struct Law;

/// −Δt times the weighted flux at one point of a run of elements.
template <class Operation>
STARSEM_INLINE auto flux_at(const Operation& op, std::size_t index) {
  using Own = Law<Operation>;
  const ElementPoint point(op.elements, index);
  return Own::flux(op, point.in_run(), Own::material(op, point.in_run()), point.geometry(),
                   point.derivatives(Own::field(op)), -op.dt * point.weight());
}

/// One point at a time.
template <class Target, class Operation>
void force_by_points(const Operation& op, const Launch& launch) {
  using Value = typename Law<Operation>::Value;
  Target::for_each(launch, op.elements.node_of_point.size,
                   [op] STARSEM_HOST_DEVICE(std::size_t index) {
                     ElementPoint(op.elements, index)
                         .spread(flux_at(op, index), [&](LocalId node, const Value& term) {
                           Target::accumulate(Law<Operation>::sum(op.impulse[node]), term);
                         });
                   });
}

template <template <class> class Operation>
struct ForceReference {
  template <class Target, class Real>
  static void run(const Operation<Real>& op, const Launch& launch) {
    force_by_points<Target>(op, launch);
  }
};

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

}  // namespace starsem::codelets
