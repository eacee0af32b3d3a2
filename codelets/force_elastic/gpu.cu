#include "codelets/builtin.hpp"
#include "codelets/common/element_columns.cuh"
#include "codelets/common/gpu.cuh"
#include "codelets/force_elastic/formula.hpp"

namespace starsem::codelets {
namespace {

using namespace degree4;

/// A thread per column of points (see element_columns.cuh), with the geometry recomputed from the
/// element's 24 coefficients. Per element it moves 4.4 kB: 768 B of displacement, 2048 B of
/// impulse, 1000 B of moduli, 500 B of node numbers and 96 B of shape.
__global__ void __launch_bounds__(block_threads, 5)
    force_columns(STARSEM_KERNEL_ARGUMENT ForceElastic<float> op) {
  __shared__ Lines lines;
  const Basis<float>& basis = op.elements.basis;
  const Column column(op.elements.size());

  LocalId node[n];
  Moduli<float> moduli[n];
  Vec3<float> zeta[n];
  for (int k = 0; k < n; ++k) node[k] = op.elements.node_of_point[column.point(k)];
  for (int k = 0; k < n; ++k) zeta[k] = op.displacement[node[k]];
  for (int k = 0; k < n; ++k) moduli[k] = op.moduli[column.point(k)];
  const Hexahedron<float> shape = op.elements.shape[column.element()];

  column.differentiate(basis, lines, zeta);
  const float xi = basis.point[column.i()];
  const float eta = basis.point[column.j()];
  const float weight = -op.dt * basis.weight[column.i()] * basis.weight[column.j()];
#pragma unroll
  for (int k = 0; k < n; ++k) {
    const Frame<float> flux =
        elastic_flux(metric(shape, xi, eta, basis.point[k]), column.get(lines, k, zeta[k]),
                     moduli[k], weight * basis.weight[k]);
    column.put(lines, k, flux.xi, flux.eta);
    zeta[k] = flux.zeta;
  }
  column.apply_all<true>(basis, lines, zeta);

  if (!column.is_real()) return;
#pragma unroll
  for (int k = 0; k < n; ++k) {
    const Frame<float> terms = column.get(lines, k, zeta[k]);
    gpu::atomic_add(op.impulse[node[k]], terms.xi + terms.eta + terms.zeta);
  }
}

void tuned(const ForceElastic<float>& op, const Launch& launch) {
  gpu::launch(launch, force_columns, gpu::blocks_for(op.elements.size(), block_elements),
              block_threads, op);
}

const Registration registration([](Registry& registry) {
  add_reference<ForceElasticReference, Gpu>(registry, /*deterministic=*/false);
  registry.add({.name = "tuned",
                .device = Device::gpu,
                .lowest_degree = degree,
                .highest_degree = degree,
                .deterministic = false},
               tuned);
});

}  // namespace
}  // namespace starsem::codelets
