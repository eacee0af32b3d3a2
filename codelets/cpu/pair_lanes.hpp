// Moves pairs of stored numbers between memory and the lanes of two SIMD packs.
#pragma once

#include <array>
#include <bit>
#include <utility>

#ifdef __x86_64__
#include <immintrin.h>
#endif

#include "codelets/cpu/simd.hpp"
#include "starsem/storage.hpp"

namespace starsem::codelets {

/// As many stored numbers as a pack has lanes, with each pair of them as one word.
template <class Stored, int Lanes>
struct Words {
  using Word = std::conditional_t<is_half<Stored>, std::uint32_t, double>;
  using AnyWord [[gnu::may_alias]] = std::conditional_t<is_half<Stored>, std::uint32_t, double>;
  typedef Word Type
      __attribute__((vector_size(sizeof(Stored) * Lanes)));  // NOLINT(modernize-use-using)

  static Pack<Lanes> widen(const Type& words) {
    if constexpr (is_half<Stored>) {
      const auto halves = std::bit_cast<std::array<Half, Lanes>>(words);
      Pack<Lanes> pack;
      for (int lane = 0; lane < Lanes; ++lane) pack[lane] = halves[lane];
      return pack;
    } else {
      return __builtin_bit_cast(Pack<Lanes>, words);
    }
  }

  static Type narrow(const Pack<Lanes>& pack) {
    if constexpr (is_half<Stored>) {
      std::array<Half, Lanes> halves;
      for (int lane = 0; lane < Lanes; ++lane) halves[lane] = Half(pack[lane]);
      return __builtin_bit_cast(Type, halves);
    } else {
      return __builtin_bit_cast(Type, pack);
    }
  }
};

// The compiler would convert halves one at a time.
#ifdef __x86_64__
template <>
[[gnu::target("f16c")]] inline Pack<8> Words<Half, 8>::widen(const Type& words) {
  return _mm256_cvtph_ps(__builtin_bit_cast(__m128i, words));
}
template <>
[[gnu::target("f16c")]] inline auto Words<Half, 8>::narrow(const Pack<8>& pack) -> Type {
  return __builtin_bit_cast(Type, _mm256_cvtps_ph(pack, _MM_FROUND_TO_NEAREST_INT));
}
template <>
[[gnu::target("avx512f")]] inline Pack<16> Words<Half, 16>::widen(const Type& words) {
  return _mm512_maskz_cvtph_ps(0xffff, __builtin_bit_cast(__m256i, words));
}
template <>
[[gnu::target("avx512f")]] inline auto Words<Half, 16>::narrow(const Pack<16>& pack) -> Type {
  return __builtin_bit_cast(Type, _mm512_maskz_cvtps_ph(0xffff, pack, _MM_FROUND_TO_NEAREST_INT));
}
#endif

// What follows is always inlined, because only then has it the instruction set of those above.

/// Each call of next() gives the address of the pair for the next lane.
template <int Lanes, class Stored, class Next, int... I>
STARSEM_INLINE Pack<Lanes> load_words(Next& next, std::integer_sequence<int, I...> /*words*/) {
  using Own = Words<Stored, Lanes>;
  return Own::widen(
      typename Own::Type{(void(I), *reinterpret_cast<const typename Own::AnyWord*>(next()))...});
}

template <int Lanes, class Stored, class Next>
STARSEM_INLINE void store_words(const Pack<Lanes>& pairs, Next& next) {
  using Own = Words<Stored, Lanes>;
  const typename Own::Type words = Own::narrow(pairs);
#pragma GCC unroll 8
  for (int i = 0; i < Lanes / 2; ++i) *reinterpret_cast<typename Own::AnyWord*>(next()) = words[i];
}

/// The firsts and the seconds of the pairs that fill two packs.
template <class T, int... I>
STARSEM_INLINE Pair<T> unzip(const T& low, const T& high,
                             std::integer_sequence<int, I...> /*lanes*/) {
  return {__builtin_shufflevector(low, high, (2 * I)...),
          __builtin_shufflevector(low, high, (2 * I + 1)...)};
}

/// Its inverse.
template <class T, int... I, int Lanes = sizeof...(I)>
STARSEM_INLINE Pair<T> zip(const Pair<T>& packs, std::integer_sequence<int, I...> /*lanes*/) {
  return {__builtin_shufflevector(packs.first, packs.second, (I / 2 + I % 2 * Lanes)...),
          __builtin_shufflevector(packs.first, packs.second, ((Lanes + I) / 2 + I % 2 * Lanes)...)};
}

template <class Stored, class Next, int... I, int Lanes = sizeof...(I)>
STARSEM_INLINE Pair<Pack<Lanes>> load_pairs(Next next, std::integer_sequence<int, I...> lanes) {
  constexpr std::make_integer_sequence<int, Lanes / 2> words;
  const Pack<Lanes> low = load_words<Lanes, Stored>(next, words);
  return unzip(low, load_words<Lanes, Stored>(next, words), lanes);
}

template <class Stored, class T, class Next, int... I>
STARSEM_INLINE void store_pairs(const Pair<T>& packs, Next next,
                                std::integer_sequence<int, I...> lanes) {
  const Pair<T> zipped = zip(packs, lanes);
  store_words<sizeof...(I), Stored>(zipped.first, next);
  store_words<sizeof...(I), Stored>(zipped.second, next);
}

}  // namespace starsem::codelets
