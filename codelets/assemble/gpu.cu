#include <algorithm>

#include "codelets/assemble/formula.hpp"
#include "codelets/builtin.hpp"
#include "codelets/common/gpu.cuh"

namespace starsem::codelets {
namespace {

/// As many parts as one launch takes; nearly every block has fewer neighbours.
template <class Real>
struct PartGroup {
  static constexpr int capacity = 32;

  const Real* values[capacity];
  int first, count;
};

/// A thread per component of a sum. A node on a face between two blocks moves 56 B.
template <class Real>
__global__ void add_components(STARSEM_KERNEL_ARGUMENT Assemble<Real> op,
                               STARSEM_KERNEL_ARGUMENT PartGroup<Real> group) {
  const std::size_t thread = gpu::thread_index();
  const std::size_t s = op.components <= 4 ? thread / 4 : thread / op.components;
  const int c = static_cast<int>(thread - s * (op.components <= 4 ? 4 : op.components));
  if (s < op.size() && c < op.components) {
    add_parts(op, s, c, group.values, group.first, group.count);
  }
}

template <class Real>
void tuned(const Assemble<Real>& op, const Launch& launch) {
  const int parts = static_cast<int>(op.parts.size);
  const std::size_t threads = std::max(4, op.components) * op.size();
  for (PartGroup<Real> group{}; group.first < parts; group.first += group.count) {
    group.count = std::min(group.capacity, parts - group.first);
    for (int i = 0; i < group.count; ++i) group.values[i] = op.parts[group.first + i].data;
    gpu::launch(launch, add_components<Real>, gpu::blocks_for(threads, loop_threads), loop_threads,
                op, group);
  }
}

const Registration registration([](Registry& registry) {
  add_reference<AssembleReference, Gpu>(registry);
  registry.add({.name = "tuned", .device = Device::gpu}, tuned<float>);
  registry.add({.name = "tuned", .device = Device::gpu}, tuned<double>);
});

}  // namespace
}  // namespace starsem::codelets
