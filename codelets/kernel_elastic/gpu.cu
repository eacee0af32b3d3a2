#include "codelets/builtin.hpp"
#include "codelets/common/element_columns.cuh"
#include "codelets/common/gpu.cuh"
#include "codelets/kernel_elastic/formula.hpp"

namespace starsem::codelets {
namespace {

using namespace degree4;

/// A thread per column of points (see element_columns.cuh). Per element it moves 4.1 kB: 1536 B of
/// displacements, 2000 B of sums, 500 B of node numbers and 96 B of shape.
__global__ void __launch_bounds__(block_threads, 5)
    kernel_columns(STARSEM_KERNEL_ARGUMENT KernelElastic<float> op) {
  __shared__ Lines<Vec3<float>> lines;
  __shared__ Lines<Vec3<float>> adjoint_lines;
  const Basis<float>& basis = op.elements.basis;
  const Column column(op.elements.size());

  Vec3<float> zeta[n];
  Vec3<float> adjoint_zeta[n];
  for (int k = 0; k < n; ++k) {
    const LocalId node = op.elements.node_of_point[column.point(k)];
    zeta[k] = op.displacement[node];
    adjoint_zeta[k] = op.adjoint_displacement[node];
  }
  column.differentiate(basis, lines, zeta);
  column.differentiate(basis, adjoint_lines, adjoint_zeta);

  if (!column.is_real()) return;
  const Hexahedron<float> shape = op.elements.shape[column.element()];
  StrainProducts<float> sums[n];
  for (int k = 0; k < n; ++k) sums[k] = op.sums[column.point(k)];
#pragma unroll
  for (int k = 0; k < n; ++k) {
    op.sums[column.point(k)] =
        sums[k] +
        strain_products(
            metric(shape, basis.point[column.i()], basis.point[column.j()], basis.point[k]),
            column.get(lines, k, zeta[k]), column.get(adjoint_lines, k, adjoint_zeta[k]));
  }
}

void tuned(const KernelElastic<float>& op, const Launch& launch) {
  gpu::launch(launch, kernel_columns, gpu::blocks_for(op.elements.size(), block_elements),
              block_threads, op);
}

const Registration registration([](Registry& registry) {
  add_reference<KernelElasticReference, Gpu>(registry);
  registry.add(
      {.name = "tuned", .device = Device::gpu, .lowest_degree = degree, .highest_degree = degree},
      tuned);
});

}  // namespace
}  // namespace starsem::codelets
