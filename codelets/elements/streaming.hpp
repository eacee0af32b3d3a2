// Accesses to what a step uses once. NVIDIA's caches let that go first, and so keep the nodes.
#pragma once

#include <type_traits>

#include "starsem/portable.hpp"

namespace starsem::codelets {

#ifdef __CUDA_ARCH__
/// The widest word in which a T can move.
template <class T>
using WordOf = std::conditional_t<alignof(T) >= 16, uint4,
                                  std::conditional_t<alignof(T) == 8, uint2, unsigned>>;

template <class T>
struct Words {
  WordOf<T> all[sizeof(T) / sizeof(WordOf<T>)];
};
#endif

/// T is aligned to four bytes or more.
template <class T>
STARSEM_INLINE T read_once(const T& item) {
#ifdef __CUDA_ARCH__
  Words<T> words;
  for (unsigned i = 0; i < sizeof(T) / sizeof(WordOf<T>); ++i)
    words.all[i] = __ldcs(reinterpret_cast<const WordOf<T>*>(&item) + i);
  return __builtin_bit_cast(T, words);
#else
  return item;
#endif
}

template <class T>
STARSEM_INLINE void write_once(T& item, const T& value) {
#ifdef __CUDA_ARCH__
  const auto words = __builtin_bit_cast(Words<T>, value);
  for (unsigned i = 0; i < sizeof(T) / sizeof(WordOf<T>); ++i)
    __stcs(reinterpret_cast<WordOf<T>*>(&item) + i, words.all[i]);
#else
  item = value;
#endif
}

}  // namespace starsem::codelets
