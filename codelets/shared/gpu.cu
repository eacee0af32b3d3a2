#include <algorithm>

#include "codelets/gpu/triples.cuh"
#include "codelets/registry/builtin.hpp"
#include "codelets/shared/assemble.hpp"
#include "codelets/shared/makeext.hpp"

namespace starsem::codelets::shared {
namespace {

/// As many parts as one launch takes; nearly every block has fewer neighbours.
template <class Real>
struct PartGroup {
  static constexpr int capacity = 32;

  const Real* values[capacity];
  int first, count;
};

/// A thread for every few components of a sum. A node on a face between two blocks moves 56 B.
template <class Real>
__global__ void add_components(STARSEM_KERNEL_ARGUMENT Assemble<Real> op,
                               STARSEM_KERNEL_ARGUMENT PartGroup<Real> group, int threads_per_sum) {
  await_turn();
  const std::size_t s = gpu::thread_index() / threads_per_sum;
  const auto lowest = components_at_once * static_cast<int>(gpu::thread_index() % threads_per_sum);
  if (s < op.size()) add_parts(op, s, lowest, group.values, group.first, group.count);
}

template <class Real>
void assemble(const Assemble<Real>& op, const Launch& launch) {
  const int parts = static_cast<int>(op.parts.size);
  const int threads_per_sum = 1 + (op.components - 1) / components_at_once;
  const std::size_t threads = threads_per_sum * op.size();
  for (PartGroup<Real> group{}; group.first < parts; group.first += group.count) {
    group.count = std::min(group.capacity, parts - group.first);
    for (int i = 0; i < group.count; ++i) group.values[i] = op.parts[group.first + i].data;
    launch_early(launch, add_components<Real>, gpu::blocks_for(threads, loop_threads), loop_threads,
                 op, group, threads_per_sum);
  }
}

/// A thread per node, with every store a whole cache line. It moves 68 B per node in FP32.
template <class Real>
__global__ void extrapolate_nodes(STARSEM_KERNEL_ARGUMENT MakeextVector<Real> op) {
  __shared__ TripleTile<Real> tile;
  await_turn();
  const std::size_t i = gpu::thread_index();
  if (i < op.value.size) {
    Impulse<Real> value = op.value[i];
    Vec3<Real> oldest = op.oldest[i];
    extrapolate(op.weights, value.sum, op.previous[i], oldest);
    op.value[i] = value;
    tile.put(oldest);
  }
  __syncthreads();
  tile.store(op.oldest, i - threadIdx.x);
}

/// A thread per word of 16 bytes. It moves 20 B per value in FP32.
template <class Real>
__global__ void extrapolate_words(STARSEM_KERNEL_ARGUMENT MakeextScalar<Real> op) {
  constexpr int lanes = Word<Real>::lanes;
  await_turn();
  const std::size_t word = gpu::thread_index();
  if (word >= op.value.size / lanes) {
    for (std::size_t i = lanes * word; i < op.value.size; ++i) {
      extrapolate(op.weights, op.value[i], op.previous[i], op.oldest[i]);
    }
    return;
  }
  const auto values = op.value.template as<Word<Real>>();
  const auto history = op.oldest.template as<Word<Real>>();
  Word<Real> value = values[word];
  Word<Real> oldest = history[word];
  const Word<Real> previous = op.previous.template as<const Word<Real>>()[word];
  for (int l = 0; l < lanes; ++l) {
    extrapolate(op.weights, value.lane[l], previous.lane[l], oldest.lane[l]);
  }
  values[word] = value;
  history[word] = oldest;
}

template <class Real>
void makeext_vector(const MakeextVector<Real>& op, const Launch& launch) {
  launch_early(launch, extrapolate_nodes<Real>, gpu::blocks_for(op.value.size, loop_threads),
               loop_threads, op);
}

template <class Real>
void makeext_scalar(const MakeextScalar<Real>& op, const Launch& launch) {
  const std::size_t words = gpu::blocks_for(op.value.size, Word<Real>::lanes);
  launch_early(launch, extrapolate_words<Real>, gpu::blocks_for(words, loop_threads), loop_threads,
               op);
}

const Registration registration([](Registry& registry) {
  registry.add({.name = "tuned", .device = Device::gpu}, assemble<float>);
  registry.add({.name = "tuned", .device = Device::gpu}, assemble<double>);
  registry.add({.name = "tuned", .device = Device::gpu}, makeext_vector<float>);
  registry.add({.name = "tuned", .device = Device::gpu}, makeext_vector<double>);
  registry.add({.name = "tuned", .device = Device::gpu}, makeext_scalar<float>);
  registry.add({.name = "tuned", .device = Device::gpu}, makeext_scalar<double>);
});

}  // namespace
}  // namespace starsem::codelets::shared
