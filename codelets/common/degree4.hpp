// What the tuned CPU and GPU variants of degree 4 share.
#pragma once

#include "starsem/basis.hpp"
#include "starsem/tensor.hpp"

namespace starsem::codelets::degree4 {

inline constexpr int degree = 4;
inline constexpr int n = degree + 1;
inline constexpr int plane = n * n;
inline constexpr int points = n * n * n;

/// Row i of D, or of its transpose, applied to the n values at line[0], line[stride], ….
template <bool Transposed, class T>
STARSEM_INLINE T apply_row(const Basis<float>& basis, int i, const T* line, int stride) {
  const auto entry = [&](int l) {
    return Transposed ? basis.derivative[l][i] : basis.derivative[i][l];
  };
  T sum = entry(0) * line[0];
  for (int l = 1; l < n; ++l) {
    const bool is_zero = l == i && l < degree;  // D has no diagonal at inner points
    if (!is_zero) sum += entry(l) * line[l * stride];
  }
  return sum;
}

/// Multiplies a whole line by D or its transpose. `to` may be `from`.
template <bool Transposed, class T>
STARSEM_INLINE void apply(const Basis<float>& basis, const T* from, T* to, int stride = 1) {
  T line[n];
  for (int l = 0; l < n; ++l) line[l] = from[l * stride];
  for (int i = 0; i < n; ++i) to[i * stride] = apply_row<Transposed>(basis, i, line, 1);
}

}  // namespace starsem::codelets::degree4
