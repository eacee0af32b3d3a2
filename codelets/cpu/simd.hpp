// SIMD packs, and the choice of instruction set at run time.
#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>

#include "starsem/portable.hpp"

namespace starsem::codelets {

int choose_simd_lanes();

/// Floats per register: 16 with AVX-512, 8 with AVX2, else 4, as with SSE2 or NEON.
/// The environment variable STARSEM_SIMD_LANES sets a lower limit, for comparisons.
inline int simd_lanes() {
  static const int lanes = choose_simd_lanes();
  return lanes;
}

template <class Real>
int lanes_for() {
  return simd_lanes() * int{sizeof(float)} / int{sizeof(Real)};
}

template <int Lanes, class Real>
struct PackOf {
  typedef Real Type __attribute__((vector_size(sizeof(Real) * Lanes)));
};

template <int Lanes, class Real = float>
using Pack = typename PackOf<Lanes, Real>::Type;

template <class T>
using NumberOf = std::remove_cvref_t<decltype(std::declval<T>()[0])>;

/// How many T's make an Item.
template <class Item, class T>
inline constexpr int count_in = int{sizeof(Item)} / int{sizeof(T)};

template <class T>
inline constexpr int lanes_of = count_in<T, NumberOf<T>>;

/// The addition is real. Without it, GCC fills a pack that it stores one lane at a time.
template <class T>
STARSEM_INLINE T broadcast(NumberOf<T> number) {
  return T{} + number;
}

/// A struct of packs or numbers, of which the i-th is pack(i).
template <class Item, class Source>
STARSEM_INLINE Item of_packs(const Source& pack) {
  using T = std::remove_cvref_t<decltype(pack(0))>;
  Item item;
#pragma GCC unroll 32
  for (int i = 0; i < count_in<Item, T>; ++i) reinterpret_cast<T*>(&item)[i] = pack(i);
  return item;
}

/// Copies a struct a pack at a time. The compiler would move it 16 bytes at a time.
template <class T, class Item>
STARSEM_INLINE void store_packs(Item& to, const Item& from) {
#pragma GCC unroll 32
  for (int i = 0; i < count_in<Item, T>; ++i)
    reinterpret_cast<T*>(&to)[i] = reinterpret_cast<const T*>(&from)[i];
}

template <int Lanes>
using LaneCount = std::integral_constant<int, Lanes>;

// `flatten` inlines the whole body, which so gets compiled for each instruction set.
#ifdef __x86_64__
template <class Body>
[[gnu::flatten, gnu::target("avx512f,avx512vl,avx512dq,avx512bw,fma,f16c")]] void run_avx512(
    const Body& body) {
  body(LaneCount<16>{});
}

template <class Body>
[[gnu::flatten, gnu::target("avx2,fma,f16c")]] void run_avx2(const Body& body) {
  body(LaneCount<8>{});
}
#endif

template <class Body>
[[gnu::flatten]] void run_baseline(const Body& body) {
  body(LaneCount<4>{});
}

/// Calls body(LaneCount<simd_lanes()>{}), compiled for that instruction set.
template <class Body>
void with_simd(const Body& body) {
#ifdef __x86_64__
  if (simd_lanes() == 16) return run_avx512(body);
  if (simd_lanes() == 8) return run_avx2(body);
#endif
  run_baseline(body);
}

/// The same with a zero in the pack of Reals that fills a register.
template <class Real, class Body>
void with_packs(const Body& body) {
  with_simd([&]<int Floats>(LaneCount<Floats>) {
    body(Pack<Floats * sizeof(float) / sizeof(Real), Real>{});
  });
}

/// Vectorises a loop whose iterations are independent.
template <class Body>
void for_each_simd(std::size_t count, const Body& body) {
  with_simd([&](auto /*lanes*/) {
    const Body local = body;  // The loop's stores cannot alias a copy.
    const std::size_t end = count;
#ifndef __clang__
#pragma GCC ivdep
#endif
    for (std::size_t i = 0; i < end; ++i) local(i);
  });
}

}  // namespace starsem::codelets
