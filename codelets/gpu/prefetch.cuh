#pragma once

#include "starsem/gpu.cuh"

namespace starsem::codelets {

/// Asks the L2 cache for items, on a GPU that has one instruction for that.
/// They must begin and end at multiples of 16 bytes.
template <class T>
__device__ void prefetch([[maybe_unused]] View<T> items) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
  asm volatile("cp.async.bulk.prefetch.L2.global [%0], %1;" ::"l"(items.data),
               "r"(static_cast<unsigned>(items.size * sizeof(T))));
#endif
}

}  // namespace starsem::codelets
