#include <starsem/gpu.cuh>

#include "force.hpp"

namespace my_force {
namespace {

/// A block of threads per element, and a thread per point.
__global__ void force_kernel(STARSEM_KERNEL_ARGUMENT Force op) {
  __shared__ Vector u[points];
  __shared__ Flux flux[points];
  const std::size_t e = blockIdx.x;
  const int p = static_cast<int>(threadIdx.x);
  const starsem::LocalId node = op.elements.node_of_point[e * points + p];
  u[p] = op.displacement[node];
  __syncthreads();
  flux[p] = flux_at(op, e, p, u);
  __syncthreads();
  starsem::gpu::atomic_add(op.impulse[node], impulse_at(op, p, flux));
}

}  // namespace

void on_gpu(const Force& op, const starsem::Launch& launch) {
  starsem::gpu::launch(launch, force_kernel, op.elements.size(), points, op);
}

}  // namespace my_force
