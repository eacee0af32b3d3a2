// Converts between stored numbers and SIMD packs.
#pragma once

#include <array>
#include <bit>

#ifdef __x86_64__
#include <immintrin.h>
#endif

#include "codelets/cpu/simd.hpp"
#include "starsem/storage.hpp"

namespace starsem::codelets {

/// As many stored numbers as a pack has lanes. Only a caller that is always inlined has the
/// instruction set to inline these.
template <class Stored, int Lanes>
struct Words {
  using Type = Pack<Lanes, Stored>;

  STARSEM_INLINE static Type widen(const Type& words) { return words; }
  STARSEM_INLINE static Type narrow(const Type& pack) { return pack; }
};

template <int Lanes>
struct Words<Half, Lanes> {
  using Type = Pack<Lanes, std::uint16_t>;

  static Pack<Lanes> widen(const Type& words) {
    const auto halves = std::bit_cast<std::array<Half, Lanes>>(words);
    Pack<Lanes> pack;
    for (int lane = 0; lane < Lanes; ++lane) pack[lane] = halves[lane];
    return pack;
  }

  static Type narrow(const Pack<Lanes>& pack) {
    std::array<Half, Lanes> halves;
    for (int lane = 0; lane < Lanes; ++lane) halves[lane] = Half(pack[lane]);
    return __builtin_bit_cast(Type, halves);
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

}  // namespace starsem::codelets
