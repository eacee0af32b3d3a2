// The blocks of a GPU force that advance nodes, at the stops of its trail (see trail.hpp).
//
// Every eighth block of the grid takes a stop, about as far behind as the GPU has blocks at once.
// So the batches that it waits for have just ended, and their nodes are still in the L2 cache.
// It waits only for blocks before it in the grid, which NVIDIA's GPUs start first.
#pragma once

#include <algorithm>
#include <atomic>

#include "codelets/elements/plain_nodes.hpp"
#include "codelets/elements/streaming.hpp"
#include "codelets/elements/trail.hpp"
#include "codelets/gpu/gpu.cuh"

namespace starsem::codelets {

inline constexpr int batches_per_stop = 7;

#ifdef __NVCC__
inline constexpr bool can_advance = true;
#else
inline constexpr bool can_advance = false;
#endif

/// How the blocks of one launch tell each other that their batches have ended.
struct Progress {
  Trail trail;
  std::uint64_t* marks;   ///< one for each batch
  std::uint64_t mark;     ///< this launch's own, so that the marks need no clearing
  unsigned batches, lag;  ///< the lag is in stops

  static std::uint64_t new_mark() {
    static std::atomic<std::uint64_t> last = 0x7ff5'a5a5'0000'0000;  // like no number or count
    return ++last;
  }

  /// All threads call it, after their additions.
  __device__ void announce([[maybe_unused]] unsigned batch) const {
    __syncthreads();
#ifdef __CUDA_ARCH__
    if (threadIdx.x == 0)
      asm volatile("st.release.gpu.u64 [%0], %1;" ::"l"(marks + batch), "l"(mark) : "memory");
#endif
  }

  __device__ void await([[maybe_unused]] LocalId batch) const {
#ifdef __CUDA_ARCH__
    for (std::uint64_t seen = 0; seen != mark;)
      asm volatile("ld.acquire.gpu.u64 %0, [%1];" : "=l"(seen) : "l"(marks + batch) : "memory");
#endif
  }
};

/// Each thread loads `AtOnce` nodes before it stores any. A tile below zero is left out.
template <int AtOnce, UpdateLoad Most, class Real, class Value>
__device__ void advance_tiles(const UpdatePlain<Real, Value>& op, const LocalId* tiles, int count) {
  const int threads = static_cast<int>(blockDim.x);
#pragma unroll 1
  for (int first = static_cast<int>(threadIdx.x); first < count * tile_nodes;
       first += AtOnce * threads) {
    LocalId node[AtOnce];
    PlainNode<Real, Value> loaded[AtOnce];
#pragma unroll
    for (int r = 0; r < AtOnce; ++r) {
      const int i = first + r * threads;
      __builtin_assume(i >= 0);
      node[r] = i < count * tile_nodes ? tiles[i / tile_nodes] * tile_nodes + i % tile_nodes : -1;
      loaded[r] = node[r] >= 0 ? load_plain<Most>(op, static_cast<unsigned>(node[r]))
                               : PlainNode<Real, Value>{};
    }
#pragma unroll
    for (int r = 0; r < AtOnce; ++r) {
      if (node[r] >= 0) store_plain<Most>(op, static_cast<unsigned>(node[r]), loaded[r]);
    }
  }
}

/// `tiles` is shared memory, with room for a number from each thread.
template <int Registers, class Real, class Value>
__device__ void advance_stop(const Advance<Real, Value>& advance, const Progress& progress,
                             unsigned stop, LocalId* tiles) {
  constexpr int per_node = (2 * sizeof(Value) + sizeof(Real)) / sizeof(float) + 3;
  constexpr int fitting = (Registers - 12) / per_node;
  constexpr int at_once = fitting < 6 ? fitting : 6;
  const View<const LocalId> own = progress.trail.tiles(stop);
  const View<const LocalId> batches = progress.trail.batches(stop);
  for (unsigned first = 0; first < own.size; first += blockDim.x) {
    const unsigned left = static_cast<unsigned>(own.size) - first;
    const int count = static_cast<int>(left < blockDim.x ? left : blockDim.x);
    if (threadIdx.x < count) {
      const LocalId tile = own[first + threadIdx.x];
      tiles[threadIdx.x] = advance.takes(tile) ? tile : -1;
    }
    for (unsigned i = threadIdx.x; first == 0 && i < batches.size; i += blockDim.x)
      progress.await(batches[i]);
    __syncthreads();
    const UpdateLoad load = load_of(advance.update);
    if (load == UpdateLoad::bare) {
      advance_tiles<at_once, UpdateLoad::bare>(advance.update, tiles, count);
    } else if (load == UpdateLoad::saving) {
      advance_tiles<at_once, UpdateLoad::saving>(advance.update, tiles, count);
    } else {
      advance_tiles<at_once / 2, UpdateLoad::any>(advance.update, tiles, count);
    }
    __syncthreads();
  }
}

inline int multiprocessors() {
  thread_local const int count = [] {
    int device = 0;
    int found = 0;
#ifdef __NVCC__
    gpu::check(cudaGetDevice(&device));
    gpu::check(cudaDeviceGetAttribute(&found, cudaDevAttrMultiProcessorCount, device));
#endif
    return found;
  }();
  return count;
}

}  // namespace starsem::codelets
