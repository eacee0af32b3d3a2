// The GPU force of degree 4, for any law and any source of the geometry.
#pragma once

#include "codelets/common/element_columns.cuh"
#include "codelets/common/force.hpp"

namespace starsem::codelets::degree4 {

/// From the element's 24 coefficients.
struct RecomputedGeometry {
  struct OfColumn {
    const Basis<float>& basis;
    Hexahedron<float> shape;
    float xi, eta;

    __device__ Metric<float> at(int k) const { return metric(shape, xi, eta, basis.point[k]); }
  };

  __device__ static OfColumn of(const Elements<float>& elements, const Column& column) {
    const Basis<float>& basis = elements.basis;
    return {basis, elements.shape[column.element()], basis.point[column.i()],
            basis.point[column.j()]};
  }
};

/// Blocks on one multiprocessor, which sets the registers. An operation may specialise it.
template <class Operation>
inline constexpr int resident_blocks = 5;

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
  __device__ void compute(const Operation& op, const Column& column, const Metrics& metrics,
                          Lines<Value>& lines, Value (&zeta)[n]) const {
    if (!column.is_real()) return;
    const Basis<float>& basis = op.elements.basis;
    const float weight = -op.dt * column.weight(basis);
#pragma unroll
    for (int k = 0; k < n; ++k) {
      const Directions<Value> flux =
          Own::flux(op, column.in_run(k), material_[k], metrics.at(k),
                    column.get(lines, k, zeta[k]), weight * basis.weight[k]);
      column.put(lines, k, flux.xi, flux.eta);
      zeta[k] = flux.zeta;
    }
  }

 private:
  decltype(Own::material(std::declval<Operation>(), {})) material_[n];
};

/// A thread per column of points (see element_columns.cuh). It adds to the nodes with atomics, or
/// writes the force at each point to `terms` if that is not empty.
template <class Operation, class Geometry, class Own = Law<Operation>>
__global__ void __launch_bounds__(block_threads, resident_blocks<Operation>)
    force_columns(STARSEM_KERNEL_ARGUMENT Operation op, Geometry geometry,
                  View<typename Own::Value> terms) {
  using Value = typename Own::Value;
  __shared__ Lines<Value> lines;
  const Basis<float>& basis = op.elements.basis;
  const Column column(op.elements.size());

  LocalId node[n];
  Value zeta[n];
  for (int k = 0; k < n; ++k) node[k] = op.elements.node_of_point[column.point(k)];
  for (int k = 0; k < n; ++k) zeta[k] = Own::field(op)[node[k]];
  const ColumnFluxes<Operation> fluxes(op, column);
  const auto metrics = geometry.of(op.elements, column);

  column.differentiate(basis, lines, zeta);
  fluxes.compute(op, column, metrics, lines, zeta);
  column.apply_all<true>(basis, lines, zeta);

  if (!column.is_real()) return;
#pragma unroll
  for (int k = 0; k < n; ++k) {
    const Directions<Value> parts = column.get(lines, k, zeta[k]);
    const Value term = parts.xi + parts.eta + parts.zeta;
    if (terms.empty()) {
      gpu::atomic_add(op.impulse[node[k]], term);
    } else {
      terms[column.point(k)] = term;
    }
  }
}

template <class Operation, class Geometry = RecomputedGeometry>
void launch_columns(const Operation& op, const Launch& launch,
                    View<typename Law<Operation>::Value> terms, const Geometry& geometry = {}) {
  gpu::launch(launch, force_columns<Operation, Geometry>,
              gpu::blocks_for(op.elements.size(), block_elements), block_threads, op, geometry,
              terms);
}

}  // namespace starsem::codelets::degree4
