#include "codelets/gpu/gpu.cuh"
#include "codelets/gpu/triples.cuh"
#include "codelets/registry/builtin.hpp"
#include "codelets/shared/makeext/formula.hpp"

namespace starsem::codelets::shared_makeext {
namespace {

/// A thread per node, with every store a whole cache line. It moves 68 B per node.
__global__ void extrapolate_nodes(STARSEM_KERNEL_ARGUMENT MakeextVector<float> op) {
  __shared__ TripleTile tile;
  const std::size_t i = gpu::thread_index();
  if (i < op.value.size) {
    Impulse<float> value = op.value[i];
    Vec3<float> oldest = op.oldest[i];
    extrapolate(op.weights, value.sum, op.previous[i], oldest);
    op.value[i] = value;
    tile.put(oldest);
  }
  __syncthreads();
  tile.store(op.oldest, i - threadIdx.x);
}

/// A thread per four values, which it moves in words of 16 bytes; 20 B per value.
__global__ void extrapolate_quads(STARSEM_KERNEL_ARGUMENT MakeextScalar<float> op) {
  const std::size_t quad = gpu::thread_index();
  if (quad >= op.value.size / 4) {
    for (std::size_t i = 4 * quad; i < op.value.size; ++i) {
      extrapolate(op.weights, op.value[i], op.previous[i], op.oldest[i]);
    }
    return;
  }
  Quad value = op.value.as<Quad>()[quad];
  Quad oldest = op.oldest.as<Quad>()[quad];
  const Quad previous = op.previous.as<const Quad>()[quad];
  for (int l = 0; l < 4; ++l) {
    extrapolate(op.weights, value.lane[l], previous.lane[l], oldest.lane[l]);
  }
  op.value.as<Quad>()[quad] = value;
  op.oldest.as<Quad>()[quad] = oldest;
}

void tuned_vector(const MakeextVector<float>& op, const Launch& launch) {
  gpu::launch(launch, extrapolate_nodes, gpu::blocks_for(op.value.size, loop_threads), loop_threads,
              op);
}

void tuned_scalar(const MakeextScalar<float>& op, const Launch& launch) {
  gpu::launch(launch, extrapolate_quads,
              gpu::blocks_for(op.value.size, std::size_t{4} * loop_threads), loop_threads, op);
}

const Registration registration([](Registry& registry) {
  add_reference<MakeextVectorReference, Gpu>(registry);
  add_reference<MakeextVectorFp16Reference, Gpu>(registry);
  add_reference<MakeextScalarReference, Gpu>(registry);
  registry.add({.name = "tuned", .device = Device::gpu}, tuned_vector);
  registry.add({.name = "tuned", .device = Device::gpu}, tuned_scalar);
});

}  // namespace
}  // namespace starsem::codelets::shared_makeext
