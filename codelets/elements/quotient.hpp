#pragma once

#include <type_traits>

#include "starsem/portable.hpp"

namespace starsem::codelets {

/// a/b. A GPU's floats may be two units off in the last place, which saves a branch and a call.
template <class Top, class T>
STARSEM_INLINE T quotient(const Top& a, const T& b) {
#ifdef __CUDA_ARCH__
  if constexpr (std::is_same_v<T, float>) return __fdividef(a, b);
#endif
  return a / b;
}

}  // namespace starsem::codelets
