#pragma once

#include "codelets/gpu/gpu.cuh"

namespace starsem::codelets {

/// One item of three reals from each thread of a block, on its way to device memory.
/// Stored directly, each of the three reals would write a third of every cache sector.
template <class Real>
struct TripleTile {
  Real reals[3 * loop_threads];

  template <class Triple>
  __device__ void put(const Triple& item) {
    static_assert(sizeof(Triple) == 3 * sizeof(Real));
    reinterpret_cast<Triple*>(reals)[threadIdx.x] = item;
  }

  /// After a barrier, stores the tile at array[first…], as far as the array goes.
  template <class Triple>
  __device__ void store(View<Triple> array, std::size_t first) const {
    const View<Real> target = array.template as<Real>();
    for (int part = 0; part < 3; ++part) {
      const unsigned i = threadIdx.x + part * loop_threads;
      if (3 * first + i < target.size) target[3 * first + i] = reals[i];
    }
  }
};

/// The reals that a thread moves as one word of 16 bytes.
template <class Real>
struct alignas(16) Word {
  static constexpr int lanes = 16 / sizeof(Real);

  Real lane[lanes];
};

}  // namespace starsem::codelets
