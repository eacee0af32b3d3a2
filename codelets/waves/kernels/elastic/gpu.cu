#include "codelets/gpu/element_columns.cuh"
#include "codelets/gpu/gpu.cuh"
#include "codelets/registry/builtin.hpp"
#include "codelets/waves/kernels/elastic/formula.hpp"

namespace starsem::codelets::kernel_elastic {
namespace {

using namespace degree4;

/// A thread per column of points (see element_columns.cuh). Per element it moves 4.1 kB: 1536 B of
/// displacements, 2000 B of sums, 500 B of node numbers and 96 B of shape.
__global__ void STARSEM_LAUNCH_BOUNDS(block_threads, 5)
    kernel_columns(STARSEM_KERNEL_ARGUMENT KernelElastic<float> op) {
  __shared__ Lines<Vec3<float>> lines;
  __shared__ Lines<Vec3<float>> adjoint_lines;
  const Column column(op.elements.size());

  Vec3<float> zeta[n];
  Vec3<float> adjoint_zeta[n];
  for (int k = 0; k < n; ++k) {
    const LocalId node = column.at(op.elements.node_of_point, k);
    zeta[k] = op.displacement[node];
    adjoint_zeta[k] = op.adjoint_displacement[node];
  }
  StrainProducts<float> sums[n];
  for (int k = 0; k < n; ++k) sums[k] = column.at(op.sums, k);
  const ColumnShape metrics(op.elements, column);
  Column::differentiate(lines, zeta);
  Column::differentiate(adjoint_lines, adjoint_zeta);

  if (!column.is_real()) return;
#pragma unroll
  for (int k = 0; k < n; ++k) {
    column.at(op.sums, k) =
        sums[k] + strain_products(metrics.at(k), lines.get(Column::number(), k, zeta[k]),
                                  adjoint_lines.get(Column::number(), k, adjoint_zeta[k]));
  }
}

void tuned(const KernelElastic<float>& op, const Launch& launch) {
  launch_columns(kernel_columns, op, launch);
}

const Registration registration([](Registry& registry) {
  add_reference<KernelElasticReference, Gpu>(registry);
  registry.add(
      {.name = "tuned", .device = Device::gpu, .lowest_degree = degree, .highest_degree = degree},
      tuned);
});

}  // namespace
}  // namespace starsem::codelets::kernel_elastic
