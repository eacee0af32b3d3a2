#include "codelets/gpu/gpu.cuh"
#include "codelets/icon/formula.hpp"

namespace starsem::codelets::icon {
namespace {

/// A thread per four levels of an item, so that every gather is of whole cache lines, and a table's
/// row is read once for all levels. Per edge and level, rot moves 5.3 B, div 6.7 B and ∇² 8 B.
template <class Operation>
__global__ void compute_words(STARSEM_KERNEL_ARGUMENT Operation op, unsigned count,
                              unsigned words) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) compute<Levels>(op, i / words, i % words, words);
}

struct Tuned {
  template <class Operation>
  static void run(const Operation& op, const Launch& launch) {
    constexpr int threads = 128;
    const unsigned words = op.levels / 4;
    const auto count = static_cast<unsigned>(items_of(op) * words);
    gpu::launch(launch, compute_words<Operation>, gpu::blocks_for(count, threads), threads, op,
                count, words);
  }
};

const Registration registration(add_variants<Gpu, Tuned>);

}  // namespace
}  // namespace starsem::codelets::icon
