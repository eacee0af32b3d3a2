// Transposes of matrices whose rows are SIMD packs.
#pragma once

#include <utility>

#include "codelets/cpu/simd.hpp"
#include "starsem/portable.hpp"

namespace starsem::codelets {

/// Within each group of four lanes, picks lanes A to D of a (0 to 3) and b (4 to 7).
template <int A, int B, int C, int D, class T, int Lanes = sizeof(T) / sizeof(float)>
STARSEM_INLINE T shuffle_fours(const T& a, const T& b) {
  return [&]<int... Lane>(std::integer_sequence<int, Lane...>) {
    constexpr int pattern[] = {A, B, C, D};
    return __builtin_shufflevector(
        a, b, (Lane / 4 * 4 + pattern[Lane % 4] % 4 + pattern[Lane % 4] / 4 * Lanes)...);
  }(std::make_integer_sequence<int, Lanes>{});
}

/// Transposes the 4×4 matrix in each group of four lanes of four rows.
template <class T>
STARSEM_INLINE void transpose_fours(T* rows) {
  const T low01 = shuffle_fours<0, 4, 1, 5>(rows[0], rows[1]);
  const T low23 = shuffle_fours<0, 4, 1, 5>(rows[2], rows[3]);
  const T high01 = shuffle_fours<2, 6, 3, 7>(rows[0], rows[1]);
  const T high23 = shuffle_fours<2, 6, 3, 7>(rows[2], rows[3]);
  rows[0] = shuffle_fours<0, 1, 4, 5>(low01, low23);
  rows[1] = shuffle_fours<2, 3, 6, 7>(low01, low23);
  rows[2] = shuffle_fours<0, 1, 4, 5>(high01, high23);
  rows[3] = shuffle_fours<2, 3, 6, 7>(high01, high23);
}

/// Swaps the two blocks off the diagonal in every square of 2·Size rows and lanes.
template <int Size, class T, int... Lane, int Lanes = sizeof...(Lane)>
STARSEM_INLINE void swap_blocks(T* rows, std::integer_sequence<int, Lane...> /*lanes*/) {
#pragma GCC unroll 16
  for (int r = 0; r < Lanes; ++r) {
    if ((r & Size) != 0) continue;
    const T a = rows[r];
    const T b = rows[r + Size];
    rows[r] = __builtin_shufflevector(a, b, ((Lane & Size) != 0 ? Lanes + Lane - Size : Lane)...);
    rows[r + Size] =
        __builtin_shufflevector(a, b, ((Lane & Size) != 0 ? Lanes + Lane : Lane + Size)...);
  }
}

/// Transposes the square matrix whose rows are row(0), row(1), ….
template <int Lanes, class Row>
STARSEM_INLINE void transpose_square(const Row& row) {
  Pack<Lanes> rows[Lanes];
#pragma GCC unroll 16
  for (int r = 0; r < Lanes; ++r) rows[r] = row(r);
#pragma GCC unroll 4
  for (int r = 0; r < Lanes; r += 4) transpose_fours(rows + r);
  if constexpr (Lanes > 4) swap_blocks<4>(rows, std::make_integer_sequence<int, Lanes>{});
  if constexpr (Lanes > 8) swap_blocks<8>(rows, std::make_integer_sequence<int, Lanes>{});
#pragma GCC unroll 16
  for (int r = 0; r < Lanes; ++r) row(r) = rows[r];
}

}  // namespace starsem::codelets
