// The GPU force of degree 4, for any law and any source of the geometry.
#pragma once

#include "codelets/elements/force.hpp"
#include "codelets/elements/node_tables.hpp"
#include "codelets/gpu/element_columns.cuh"

namespace starsem::codelets::degree4 {

/// Asks the L2 cache for items, on a GPU that has one instruction for that.
/// They must begin and end at multiples of 16 bytes.
template <class T>
__device__ void prefetch([[maybe_unused]] View<T> items) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
  asm volatile("cp.async.bulk.prefetch.L2.global [%0], %1;" ::"l"(items.data),
               "r"(static_cast<unsigned>(items.size * sizeof(T))));
#endif
}

struct RecomputedGeometry {
  __device__ static ColumnShape of(const Elements<float>& elements, const Column& column) {
    return {elements, column};
  }
};

/// Blocks on one multiprocessor, which sets the registers. An operation may specialise it.
template <class Operation>
inline constexpr int resident_blocks = 6;

/// Whether to ask the cache at the start for the impulses that the end adds to. Likewise.
template <class Operation>
inline constexpr bool prefetches_impulse = false;

/// Turns the derivatives of a column, in `lines` and `zeta`, into its fluxes. It is made before
/// they are ready, so that its loads overlap their computation. An operation may specialise it too.
template <class Operation>
class ColumnFluxes {
 public:
  using Own = Law<Operation>;
  using Value = typename Own::Value;

  __device__ ColumnFluxes(const Operation& op, const Column& column) {
    for (int k = 0; k < n; ++k) material_[k] = Own::material(op, column.in_run(k));
  }

  template <class Metrics>
  __device__ void compute(const Operation& op, const Column& /*column*/, const Metrics& metrics,
                          Lines<Value>& lines, Value (&zeta)[n]) const {
    const Basis<float>& basis = op.elements.basis;
    const float weight = -op.dt * Column::weight(basis);
#pragma unroll
    for (int k = 0; k < n; ++k) {
      const Directions<Value> flux =
          Own::flux(material_[k], metrics.at(k), lines.get(Column::number(), k, zeta[k]),
                    weight * basis.weight[k]);
      lines.put(Column::number(), k, flux.xi, flux.eta);
      zeta[k] = flux.zeta;
    }
  }

 private:
  decltype(Own::material(std::declval<Operation>(), {})) material_[n];
};

/// The force at the points of a column, aligned so that it moves in few words.
template <class Value>
struct alignas(16) ColumnTerms {
  Value at[n];
};

/// Adds the force at each point to its node.
struct ToNodes {
  template <class Operation, class Value>
  __device__ static void add(const Operation& op, const Column& column,
                             const NodePattern& /*pattern*/, const LocalId (&node)[n],
                             const ColumnTerms<Value>& terms) {
    if (!column.is_real()) return;
    for (int k = 0; k < n; ++k) gpu::atomic_add(op.impulse[node[k]], terms.at[k]);
  }
};

/// Or keeps it by point.
template <class Value>
struct ToPoints {
  View<Value> all;

  template <class Operation>
  __device__ void add(const Operation& /*op*/, const Column& column, const NodePattern& /*pattern*/,
                      const LocalId (& /*node*/)[n], const ColumnTerms<Value>& terms) const {
    if (!column.is_real()) return;
    for (int k = 0; k < n; ++k) column.at(all, k) = terms.at[k];
  }
};

/// A thread per column of points (see element_columns.cuh). `patterns` may be empty.
template <class Operation, class Target, class Geometry>
__global__ void STARSEM_LAUNCH_BOUNDS(block_threads, resident_blocks<Operation>)
    force_columns(STARSEM_KERNEL_ARGUMENT Operation op, View<const NodePattern> patterns,
                  Target target, Geometry geometry) {
  await_turn();
  using Value = typename Law<Operation>::Value;
  __shared__ Lines<Value> lines;
  const Column column(op.elements.size());

  const NodePattern pattern = patterns.empty()
                                  ? NodePattern{static_cast<LocalId>(column.element()), 0}
                                  : patterns[column.element()];
  const LocalId* numbers =
      &op.elements.node_of_point[pattern.model * points + Column::number() % plane];
  LocalId node[n];
  Value zeta[n];
  for (int k = 0; k < n; ++k) node[k] = numbers[k * plane] + pattern.shift;
  for (int k = 0; k < n; ++k) zeta[k] = Law<Operation>::field(op)[node[k]];
  if constexpr (prefetches_impulse<Operation>) {
    // A block's numbering gives each element a run of at most a cube of nodes, around its centre.
    constexpr int cube = degree * degree * degree;
    constexpr int before_centre = 1 + degree + degree * degree;
    const LocalId first = node[degree / 2] - before_centre;
    if (Column::number() % plane == plane / 2 && first >= 0 &&
        static_cast<std::size_t>(first) + cube <= op.impulse.size)
      prefetch(op.impulse.slice(first, cube));
  }
  const ColumnFluxes<Operation> fluxes(op, column);
  const auto metrics = geometry.of(op.elements, column);

  Column::differentiate(lines, zeta);
  fluxes.compute(op, column, metrics, lines, zeta);
  Column::apply_all<true>(lines, zeta);

  ColumnTerms<Value> terms;
#pragma unroll
  for (int k = 0; k < n; ++k) {
    const Directions<Value> parts = lines.get(Column::number(), k, zeta[k]);
    terms.at[k] = parts.xi + parts.eta + parts.zeta;
  }
  target.add(op, column, pattern, node, terms);
}

template <class Operation, class Target = ToNodes, class Geometry = RecomputedGeometry>
void launch_force(const Operation& op, const Launch& launch, View<const NodePattern> patterns,
                  const Target& target = {}, const Geometry& geometry = {}) {
  launch_columns(force_columns<Operation, Target, Geometry>, op, launch, patterns, target,
                 geometry);
}

}  // namespace starsem::codelets::degree4
