#pragma once

#include "codelets/gpu/gpu.cuh"

namespace starsem::codelets {

/// One item of three floats from each thread of a block, on its way to device memory.
/// Stored directly, each of the three floats would write a third of every cache sector.
struct TripleTile {
  float reals[3 * loop_threads];

  template <class Triple>
  __device__ void put(const Triple& item) {
    static_assert(sizeof(Triple) == 3 * sizeof(float));
    reinterpret_cast<Triple*>(reals)[threadIdx.x] = item;
  }

  /// After a barrier, stores the tile at array[first…], as far as the array goes.
  template <class Triple>
  __device__ void store(View<Triple> array, std::size_t first) const {
    const View<float> target = array.template as<float>();
    for (int part = 0; part < 3; ++part) {
      const unsigned i = threadIdx.x + part * loop_threads;
      if (3 * first + i < target.size) target[3 * first + i] = reals[i];
    }
  }
};

}  // namespace starsem::codelets
