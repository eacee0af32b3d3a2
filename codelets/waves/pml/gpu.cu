#include "codelets/elements/streaming.hpp"
#include "codelets/gpu/triples.cuh"
#include "codelets/registry/builtin.hpp"
#include "codelets/waves/pml/nodes.hpp"

namespace starsem::codelets::pml {
namespace {

template <class Real>
using SolidInertia = PmlInertia<Real, Vec3<Real>>;

/// A thread per node. A block moves the memory variables of the axes that any of its nodes
/// stretches, in whole cache lines, and leaves the cache to the impulse, for the update. In FP32 it
/// moves 68 B per node, and 24 B more for each axis.
template <class Real>
__global__ void filter_tiles(STARSEM_KERNEL_ARGUMENT SolidInertia<Real> op) {
  __shared__ TripleTile<Real> of_axes[3], slow_part;
  await_turn();
  const std::size_t first = std::size_t{blockIdx.x} * loop_threads;
  const std::size_t node = first + threadIdx.x;
  const bool exists = node < op.damping.size;
  const PmlDamping rates = exists ? read_once(op.damping[node]) : PmlDamping{};
  Impulse<Real> impulse = exists ? op.impulse[node] : Impulse<Real>{};
  slow_part.load_once(op.slow_part, first);
  bool is_used[3];
  for (int a = 0; a < 3; ++a) is_used[a] = __syncthreads_or(rates.of_axis[a] > 0) != 0;
  if (!is_used[0] && !is_used[1] && !is_used[2]) return;

  for (int a = 0; a < 3; ++a) {
    if (is_used[a]) of_axes[a].load_once(op.memory[a], first);
  }
  __syncthreads();
  if (rates.is_in_layer()) {
    op.change(node, rates, impulse.sum, impulse.inverse_mass,
              {of_axes[0].own(), of_axes[1].own(), of_axes[2].own()}, slow_part.own());
    op.impulse[node] = impulse;
  }
  __syncthreads();
  slow_part.store_once(op.slow_part, first);
  for (int a = 0; a < 3; ++a) {
    if (is_used[a]) of_axes[a].store_once(op.memory[a], first);
  }
}

template <class Real>
void solid_nodes(const SolidInertia<Real>& op, const Launch& launch) {
  launch_early(launch, filter_tiles<Real>, gpu::blocks_for(op.damping.size, loop_threads),
               loop_threads, op);
}

const Registration registration([](Registry& registry) {
  const VariantInfo tuned{.name = "tuned", .device = Device::gpu};
  registry.add(tuned, solid_nodes<float>);
  registry.add(tuned, solid_nodes<double>);
});

}  // namespace
}  // namespace starsem::codelets::pml
