#include "codelets/gpu/gpu.cuh"
#include "codelets/gpu/triples.cuh"
#include "codelets/registry/builtin.hpp"
#include "codelets/waves/kernels/inertia/formula.hpp"

namespace starsem::codelets::kernel_inertia {
namespace {

/// A thread per node, with the sums stored in whole cache lines. It moves 60 B per node.
__global__ void inertia_nodes(STARSEM_KERNEL_ARGUMENT KernelInertia<float> op) {
  __shared__ TripleTile tile;
  const std::size_t node = gpu::thread_index();
  if (node < op.sums.size) tile.put(next_inertia_sums(op, node));
  __syncthreads();
  tile.store(op.sums, node - threadIdx.x);
}

void tuned(const KernelInertia<float>& op, const Launch& launch) {
  gpu::launch(launch, inertia_nodes, gpu::blocks_for(op.sums.size, loop_threads), loop_threads, op);
}

const Registration registration([](Registry& registry) {
  add_reference<KernelInertiaReference, Gpu>(registry);
  registry.add({.name = "tuned", .device = Device::gpu}, tuned);
});

}  // namespace
}  // namespace starsem::codelets::kernel_inertia
