// Moves numbers that lie side by side in memory into one lane of several packs, and back.
//
// Shuffles are cheapest within 16 bytes, so all this works on *groups* of that size.
#pragma once

#include <cstring>
#include <utility>

#ifdef __x86_64__
#include <immintrin.h>
#endif

#include "codelets/cpu/simd.hpp"

namespace starsem::codelets {

template <class Real>
inline constexpr int group_size = 16 / sizeof(Real);

template <class Real>
using Group = Pack<group_size<Real>, Real>;

template <auto Source, class T, int... Lane>
STARSEM_INLINE auto shuffle(const T& a, const T& b, std::integer_sequence<int, Lane...> /*lanes*/) {
  return __builtin_shufflevector(a, b, Source(Lane, lanes_of<T>, group_size<NumberOf<T>>)...);
}

/// Lane l of the result is lane Source(l, lanes, group size) of `a` followed by `b`.
template <auto Source, class T>
STARSEM_INLINE T shuffle(const T& a, const T& b) {
  return shuffle<Source>(a, b, std::make_integer_sequence<int, lanes_of<T>>{});
}

/// In each group, takes `Run` lanes from each pack in turn, of its low or its high half.
template <int Half, int Run = 1>
constexpr int zipped(int lane, int lanes, int group) {
  const int own = lane % group;
  return lane - own + Half * group / 2 + own / (2 * Run) * Run + own % Run + own / Run % 2 * lanes;
}

/// In each group, takes the even or the odd lanes of one pack, and then those of the other.
template <int Parity>
constexpr int unzipped(int lane, int lanes, int group) {
  const int own = lane % group;
  return lane - own + 2 * own % group + Parity + 2 * own / group * lanes;
}

template <int First>
constexpr int onward(int lane, int /*lanes*/, int /*group*/) {
  return First + lane;
}

/// Transposes the square matrix in each group of a few rows.
template <class T, int Rows>
STARSEM_INLINE void transpose_groups(T (&rows)[Rows]) {
  const T low = shuffle<zipped<0>>(rows[0], rows[1]);
  const T high = shuffle<zipped<1>>(rows[0], rows[1]);
  if constexpr (Rows == 2) {
    rows[0] = low;
    rows[1] = high;
  } else {
    const T second_low = shuffle<zipped<0>>(rows[2], rows[3]);
    const T second_high = shuffle<zipped<1>>(rows[2], rows[3]);
    rows[0] = shuffle<zipped<0, 2>>(low, second_low);
    rows[1] = shuffle<zipped<1, 2>>(low, second_low);
    rows[2] = shuffle<zipped<0, 2>>(high, second_high);
    rows[3] = shuffle<zipped<1, 2>>(high, second_high);
  }
}

template <class T>
STARSEM_INLINE auto join(const T& low, const T& high) {
  return shuffle<onward<0>>(low, high, std::make_integer_sequence<int, 2 * lanes_of<T>>{});
}

template <int First, int Count, class T>
STARSEM_INLINE auto part_of(const T& pack) {
  return shuffle<onward<First>>(pack, pack, std::make_integer_sequence<int, Count>{});
}

/// The first `Count` numbers of a group. The others are zero.
template <class Real, int Count = group_size<Real>>
STARSEM_INLINE Group<Real> load_group(const Real* numbers) {
  if constexpr (Count == 1) {
    return Group<Real>{*numbers};
  } else if constexpr (Count < group_size<Real>) {
    double both = 0;
    std::memcpy(&both, numbers, sizeof both);
    return __builtin_bit_cast(Group<Real>, Group<double>{both});
  } else {
    Group<Real> group;
    std::memcpy(&group, numbers, sizeof group);
    return group;
  }
}

#ifdef __x86_64__
/// An insertion from memory can use either port of AVX-512, and the compiler's shuffles only one.
[[gnu::target("avx512f")]] inline Pack<16> join_four(Pack<4> a, Pack<4> b, Pack<4> c, Pack<4> d) {
  Pack<16> pack = _mm512_maskz_broadcast_f32x4(0xffff, a);
  pack = _mm512_maskz_insertf32x4(0xffff, pack, b, 1);
  pack = _mm512_maskz_insertf32x4(0xffff, pack, c, 2);
  return _mm512_maskz_insertf32x4(0xffff, pack, d, 3);
}
#endif

/// Joins group(first), group(first + a group's size), … into `Bytes` bytes.
template <int Bytes, class Source>
STARSEM_INLINE auto join_groups(const Source& group, int first) {
  if constexpr (Bytes == 16) {
    return group(first);
#ifdef __x86_64__
  } else if constexpr (Bytes == 64) {
    using Real = NumberOf<decltype(group(first))>;
    constexpr int size = group_size<Real>;
    return __builtin_bit_cast(Pack<4 * size, Real>,
                              join_four(__builtin_bit_cast(Pack<4>, group(first)),
                                        __builtin_bit_cast(Pack<4>, group(first + size)),
                                        __builtin_bit_cast(Pack<4>, group(first + 2 * size)),
                                        __builtin_bit_cast(Pack<4>, group(first + 3 * size))));
#endif
  } else {
    const auto low = join_groups<Bytes / 2>(group, first);
    return join(low, join_groups<Bytes / 2>(group, first + lanes_of<decltype(low)>));
  }
}

/// Lane l of packs[i] becomes number i of group(l).
template <class T, int Rows, class Source>
STARSEM_INLINE void load_across(T (&packs)[Rows], const Source& group) {
  STARSEM_UNROLL
  for (int row = 0; row < Rows; ++row) packs[row] = join_groups<sizeof(T)>(group, row);
  transpose_groups(packs);
}

/// Its inverse, which calls take(l, group) for each lane in turn. It overwrites the packs.
template <int First = 0, class T, int Rows, class Take>
STARSEM_INLINE void store_across(T (&packs)[Rows], const Take& take) {
  if constexpr (First == 0) transpose_groups(packs);
  STARSEM_UNROLL
  for (int row = 0; row < Rows; ++row) take(First + row, part_of<First, Rows>(packs[row]));
  if constexpr (First + Rows < lanes_of<T>) store_across<First + Rows>(packs, take);
}

}  // namespace starsem::codelets
