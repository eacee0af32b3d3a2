#pragma once

#include "codelets/elements/streaming.hpp"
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

  __device__ Vec3<Real>* own() { return reinterpret_cast<Vec3<Real>*>(reals) + threadIdx.x; }

  /// After a barrier, stores the tile at array[first…], as far as the array goes.
  template <class Triple>
  __device__ void store(View<Triple> array, std::size_t first) const {
    for_each_real(array, first, [&](Real& target, unsigned i) { target = reals[i]; });
  }

  /// The same and its converse, for an array that a step uses once.
  __device__ void store_once(View<Vec3<Real>> array, std::size_t first) const {
    for_each_real(array, first, [&](Real& target, unsigned i) { write_once(target, reals[i]); });
  }
  __device__ void load_once(View<Vec3<Real>> array, std::size_t first) {
    for_each_real(array, first,
                  [&](const Real& source, unsigned i) { reals[i] = read_once(source); });
  }

 private:
  template <class Triple, class Visit>
  __device__ static void for_each_real(View<Triple> array, std::size_t first, const Visit& visit) {
    const View<Real> all = array.template as<Real>();
    for (int part = 0; part < 3; ++part) {
      const unsigned i = threadIdx.x + part * loop_threads;
      if (3 * first + i < all.size) visit(all[3 * first + i], i);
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
