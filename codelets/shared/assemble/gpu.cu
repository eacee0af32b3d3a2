#include <algorithm>

#include "codelets/gpu/gpu.cuh"
#include "codelets/registry/builtin.hpp"
#include "codelets/shared/assemble/formula.hpp"

namespace starsem::codelets::shared_assemble {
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
  const std::size_t s = gpu::thread_index() / threads_per_sum;
  const auto lowest = components_at_once * static_cast<int>(gpu::thread_index() % threads_per_sum);
  if (s < op.size()) add_parts(op, s, lowest, group.values, group.first, group.count);
}

template <class Real>
void tuned(const Assemble<Real>& op, const Launch& launch) {
  const int parts = static_cast<int>(op.parts.size);
  const int threads_per_sum = 1 + (op.components - 1) / components_at_once;
  const std::size_t threads = threads_per_sum * op.size();
  for (PartGroup<Real> group{}; group.first < parts; group.first += group.count) {
    group.count = std::min(group.capacity, parts - group.first);
    for (int i = 0; i < group.count; ++i) group.values[i] = op.parts[group.first + i].data;
    gpu::launch(launch, add_components<Real>, gpu::blocks_for(threads, loop_threads), loop_threads,
                op, group, threads_per_sum);
  }
}

const Registration registration([](Registry& registry) {
  add_reference<AssembleReference, Gpu>(registry);
  registry.add({.name = "tuned", .device = Device::gpu}, tuned<float>);
  registry.add({.name = "tuned", .device = Device::gpu}, tuned<double>);
});

}  // namespace
}  // namespace starsem::codelets::shared_assemble
