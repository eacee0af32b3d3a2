// The GPU kernel of degree 4, for any source of the geometry and any way to add up the result.
#pragma once

#include "codelets/common/element_columns.cuh"
#include "codelets/force_elastic/formula.hpp"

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

struct AtomicSum {
  __device__ static void add(Impulse<float>& impulse, std::size_t /*point*/,
                             const Vec3<float>& term) {
    gpu::atomic_add(impulse, term);
  }
};

/// A thread per column of points (see element_columns.cuh). With recomputed geometry and atomic
/// sums it moves 4.4 kB per element: 768 B of displacement, 2048 B of impulse, 1000 B of moduli,
/// 500 B of node numbers and 96 B of shape.
template <class Geometry, class Sum>
__global__ void __launch_bounds__(block_threads, 5)
    force_columns(STARSEM_KERNEL_ARGUMENT ForceElastic<float> op, Geometry geometry, Sum sum) {
  __shared__ Lines lines;
  const Basis<float>& basis = op.elements.basis;
  const Column column(op.elements.size());

  LocalId node[n];
  Moduli<float> moduli[n];
  Vec3<float> zeta[n];
  for (int k = 0; k < n; ++k) node[k] = op.elements.node_of_point[column.point(k)];
  for (int k = 0; k < n; ++k) zeta[k] = op.displacement[node[k]];
  for (int k = 0; k < n; ++k) moduli[k] = op.moduli[column.point(k)];
  const auto metrics = geometry.of(op.elements, column);

  column.differentiate(basis, lines, zeta);
  const float weight = -op.dt * basis.weight[column.i()] * basis.weight[column.j()];
#pragma unroll
  for (int k = 0; k < n; ++k) {
    const Frame<float> flux = elastic_flux(metrics.at(k), column.get(lines, k, zeta[k]), moduli[k],
                                           weight * basis.weight[k]);
    column.put(lines, k, flux.xi, flux.eta);
    zeta[k] = flux.zeta;
  }
  column.apply_all<true>(basis, lines, zeta);

  if (!column.is_real()) return;
#pragma unroll
  for (int k = 0; k < n; ++k) {
    const Frame<float> terms = column.get(lines, k, zeta[k]);
    sum.add(op.impulse[node[k]], column.point(k), terms.xi + terms.eta + terms.zeta);
  }
}

template <class Geometry, class Sum>
void launch_columns(const ForceElastic<float>& op, const Launch& launch, const Geometry& geometry,
                    const Sum& sum) {
  gpu::launch(launch, force_columns<Geometry, Sum>,
              gpu::blocks_for(op.elements.size(), block_elements), block_threads, op, geometry,
              sum);
}

}  // namespace starsem::codelets::degree4
