#include "codelets/gpu/gpu.cuh"
#include "codelets/registry/builtin.hpp"
#include "codelets/waves/update/fluid/formula.hpp"

namespace starsem::codelets::update_fluid {
namespace {

/// A thread per four plain nodes, or per other node. It sweeps backwards, so that it starts on what
/// the force left in the cache. It moves 16 B per node, or 28 B if tracked.
__global__ void update_quads(STARSEM_KERNEL_ARGUMENT UpdateFluid<float> op) {
  const std::size_t i = std::size_t{gridDim.x - 1 - blockIdx.x} * loop_threads + threadIdx.x;
  const std::size_t quads = first_tracked(op) / 4;
  if (i >= quads) {
    if (const std::size_t node = i + 3 * quads; node < op.potential.size) update_node(op, node);
    return;
  }
  Quad potential = op.potential.as<Quad>()[i];
  const Quad momentum = op.impulse.as<Quad>()[i];
  const Quad inverse_mass = op.inverse_mass.as<const Quad>()[i];
  for (int l = 0; l < 4; ++l)
    potential.lane[l] += drift(momentum.lane[l], inverse_mass.lane[l], op.dt);
  op.potential.as<Quad>()[i] = potential;
}

void tuned(const UpdateFluid<float>& op, const Launch& launch) {
  const std::size_t threads = op.potential.size - 3 * (first_tracked(op) / 4);
  gpu::launch(launch, update_quads, gpu::blocks_for(threads, loop_threads), loop_threads, op);
}

const Registration registration([](Registry& registry) {
  add_reference<UpdateFluidReference, Gpu>(registry);
  registry.add({.name = "tuned", .device = Device::gpu}, tuned);
});

}  // namespace
}  // namespace starsem::codelets::update_fluid
