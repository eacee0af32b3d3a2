#include "codelets/elements/plain_nodes.hpp"
#include "codelets/gpu/triples.cuh"
#include "codelets/registry/builtin.hpp"
#include "codelets/waves/update/fluid.hpp"
#include "codelets/waves/update/solid.hpp"

namespace starsem::codelets::updates {
namespace {

template <class Real>
__device__ void update_plain_tile(const UpdateSolid<Real>& op, std::size_t first) {
  const std::size_t node = first + threadIdx.x;
  if (node >= first_tracked(op)) return;
  const Impulse<Real> momentum = op.impulse[node];
  op.displacement[node] += drift(momentum, op.dt);
}

template <class Real>
__device__ void update_tracked_tile(const UpdateSolid<Real>& op, std::size_t first) {
  __shared__ TripleTile<Real> displacement, velocity, saved_displacement, saved_acceleration;
  const bool saves = !op.saved_displacement.empty();
  const std::size_t node = first_tracked(op) + first + threadIdx.x;
  if (node < op.displacement.size) {
    const NodeMotion<Real> motion = motion_of(op, node);
    op.impulse[node] = {{}, motion.inverse_mass};
    displacement.put(motion.new_displacement(op.dt));
    velocity.put(motion.new_velocity());
    if (saves) {
      saved_displacement.put(motion.displacement);
      saved_acceleration.put(motion.acceleration(op.dt));
    }
  }
  __syncthreads();
  displacement.store(op.displacement, first_tracked(op) + first);
  velocity.store(op.velocity, first);
  saved_displacement.store(op.saved_displacement, first);
  saved_acceleration.store(op.saved_acceleration, first);
}

/// A thread per node, and one kind of node per block. It sweeps backwards, so that it starts on
/// what the force left in the cache. In FP32 it moves 40 B per node, or 80 B if tracked.
template <class Real>
__global__ void update_tiles(STARSEM_KERNEL_ARGUMENT UpdateSolid<Real> op,
                             std::size_t plain_tiles) {
  await_turn();
  const std::size_t tile = gridDim.x - 1 - blockIdx.x;
  if (tile < plain_tiles) {
    update_plain_tile(op, tile * loop_threads);
  } else {
    update_tracked_tile(op, (tile - plain_tiles) * loop_threads);
  }
}

template <class Real>
void solid(const UpdateSolid<Real>& op, const Launch& launch) {
  const std::size_t plain_tiles = gpu::blocks_for(first_tracked(op), loop_threads);
  launch_early(launch, update_tiles<Real>,
               plain_tiles + gpu::blocks_for(op.velocity.size, loop_threads), loop_threads, op,
               plain_tiles);
}

/// A thread per word of plain nodes, or per other node. It sweeps backwards, so that it starts on
/// what the force left in the cache. In FP32 it moves 16 B per node, or 28 B if tracked.
template <class Real>
__global__ void update_words(STARSEM_KERNEL_ARGUMENT UpdateFluid<Real> op) {
  constexpr int lanes = Word<Real>::lanes;
  await_turn();
  const std::size_t i = std::size_t{gridDim.x - 1 - blockIdx.x} * loop_threads + threadIdx.x;
  const std::size_t words = first_tracked(op) / lanes;
  if (i >= words) {
    const std::size_t node = i + (lanes - 1) * words;
    if (node < op.potential.size) update_node(op, node);
    return;
  }
  const auto potentials = op.potential.template as<Word<Real>>();
  Word<Real> potential = potentials[i];
  const Word<Real> momentum = op.impulse.template as<Word<Real>>()[i];
  const Word<Real> inverse_mass = op.inverse_mass.template as<const Word<Real>>()[i];
  for (int l = 0; l < lanes; ++l)
    potential.lane[l] += drift(momentum.lane[l], inverse_mass.lane[l], op.dt);
  potentials[i] = potential;
}

template <class Real>
void fluid(const UpdateFluid<Real>& op, const Launch& launch) {
  constexpr int lanes = Word<Real>::lanes;
  const std::size_t threads = op.potential.size - (lanes - 1) * (first_tracked(op) / lanes);
  launch_early(launch, update_words<Real>, gpu::blocks_for(threads, loop_threads), loop_threads,
               op);
}

/// A thread per node, sweeping backwards. What it writes without reading goes out in whole cache
/// lines. In FP32 it moves 40 B per node, 36 B more under stormer3, and 12 B for each saved array.
template <class Real>
__global__ void update_plain_tiles(STARSEM_KERNEL_ARGUMENT UpdatePlain<Real, Vec3<Real>> op) {
  __shared__ TripleTile<Real> saved_momentum, saved_value, saved_velocity;
  await_turn();
  const std::size_t first = std::size_t{gridDim.x - 1 - blockIdx.x} * loop_threads;
  const std::size_t node = first + threadIdx.x;
  if (node < op.impulse.size) {
    const Impulse<Real> impulse = op.impulse[node];
    Vec3<Real> value{};
    if (!op.value.empty()) value = op.value[node];
    const PlainMotion<Real, Vec3<Real>> motion{moving_momentum<Real>(impulse.sum, op.past, node),
                                               impulse.inverse_mass, op.dt};
    if (!op.saved_acceleration.empty())
      op.saved_acceleration[node] = motion.acceleration(op.saved_acceleration[node]);
    if (!op.value.empty()) op.value[node] = motion.moved(value);
    if (!op.saved_momentum.empty()) saved_momentum.put(impulse.sum);
    if (!op.saved_value.empty()) saved_value.put(value);
    if (!op.saved_velocity.empty()) saved_velocity.put(motion.velocity());
  }
  if (op.saved_momentum.empty() && op.saved_value.empty() && op.saved_velocity.empty()) return;
  __syncthreads();
  if (!op.saved_momentum.empty()) saved_momentum.store(op.saved_momentum, first);
  if (!op.saved_value.empty()) saved_value.store(op.saved_value, first);
  if (!op.saved_velocity.empty()) saved_velocity.store(op.saved_velocity, first);
}

template <class Real>
void plain(const UpdatePlain<Real, Vec3<Real>>& op, const Launch& launch) {
  if (!op.tiles.empty()) return reference<Gpu>(op, launch);
  launch_early(launch, update_plain_tiles<Real>, gpu::blocks_for(op.impulse.size, loop_threads),
               loop_threads, op);
}

template <class Real>
void add_variants(Registry& registry) {
  const VariantInfo tuned{.name = "tuned", .device = Device::gpu};
  registry.add(tuned, solid<Real>);
  registry.add(tuned, fluid<Real>);
  registry.add(tuned, plain<Real>);
}

const Registration registration([](Registry& registry) {
  add_variants<float>(registry);
  add_variants<double>(registry);
});

}  // namespace
}  // namespace starsem::codelets::updates
