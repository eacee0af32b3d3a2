// How a block of GPU threads takes a batch of elements, and for which degrees that is compiled.
#pragma once

#include "codelets/gpu/gpu.cuh"

namespace starsem::codelets {

/// In place of N, the points along an edge: the kernel reads the degree at run time. It then keeps
/// its columns in local memory and not in registers.
inline constexpr int any_size = 0;

/// For the sheets, of the 48 KiB that every GPU gives a block unasked.
inline constexpr int shared_bytes = 44 * 1024;

/// A thread for each column of points along ζ. A *sheet* in shared memory has a value for each
/// point of the batch. Its rows and levels are spaced so that lines meet no bank conflicts.
struct Tiling {
  int n, elements;
  bool is_padded;

  STARSEM_HOST_DEVICE constexpr int plane() const { return n * n; }
  STARSEM_HOST_DEVICE constexpr int points() const { return n * n * n; }
  STARSEM_HOST_DEVICE constexpr int threads() const { return elements * plane(); }
  /// In n rounds, the threads can also take the batch's points in their order.
  struct PointInBatch {
    int element, point;
  };
  STARSEM_HOST_DEVICE constexpr PointInBatch point_in_round(int thread, int round) const {
    if (threads() == points()) return {round, thread};
    return {(thread + round * threads()) / points(), (thread + round * threads()) % points()};
  }
  /// Of the sheet that is read along ξ.
  STARSEM_HOST_DEVICE constexpr int xi_row() const { return is_padded ? n | 1 : n; }
  STARSEM_HOST_DEVICE constexpr int xi_level() const { return elements * n * xi_row(); }
  /// Of the one that is read along η.
  STARSEM_HOST_DEVICE constexpr int eta_level() const {
    return threads() + (is_padded ? (n + 31 * threads()) % 32 : 0);
  }
  STARSEM_HOST_DEVICE constexpr int items(int sheets) const {
    return n * (xi_level() + eta_level() + (sheets - 2) * threads());
  }
};

/// Some 128 threads, or as many as have room for so many sheets of such values.
template <class Value, int N, int Sheets>
STARSEM_HOST_DEVICE constexpr Tiling tiling_for(int n) {
  if (N == any_size) return {n, n < 8 ? 120 / (n * n) : 1, /*is_padded=*/false};
  Tiling tiling{n, n == 7 ? 3 : 128 / (n * n), /*is_padded=*/true};
  while (tiling.items(Sheets) * sizeof(Value) > shared_bytes) --tiling.elements;
  return tiling;
}

template <class Real>
inline constexpr int registers_of = std::is_same_v<Real, float> ? 1 : 2;

/// How many blocks fit on a multiprocessor, if a thread takes so many registers.
constexpr int resident_blocks(int threads, int registers) {
  const int blocks = 64 * 1024 / ((threads + 31) / 32 * 32 * registers);
  return blocks < 2 ? 2 : blocks > 12 ? 12 : blocks;
}

/// Those that get kernels of their own, each of which takes a second or two to compile.
template <int... All>
struct Degrees {};
using UsualDegrees = Degrees<2, 3, 4, 5, 6, 7>;

/// Calls run.operator()<N>(), with an N for that degree if it is one of those compiled.
template <int... Compiled, class Run>
auto with_size(Degrees<Compiled...> /*compiled*/, [[maybe_unused]] int degree, const Run& run) {
  auto chosen = &Run::template operator()<any_size>;
  ((chosen = degree == Compiled ? &Run::template operator()<Compiled + 1> : chosen), ...);
  return (run.*chosen)();
}

}  // namespace starsem::codelets
