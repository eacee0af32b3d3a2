// What the tuned CPU and GPU variants of degree 4 share.
#pragma once

#include "starsem/tensor.hpp"

namespace starsem::codelets::degree4 {

inline constexpr int degree = 4;
inline constexpr int n = degree + 1;
inline constexpr int plane = n * n;
inline constexpr int points = n * n * n;

/// Basis::derivative[i][j], as a constant: P₄(x_i) / (P₄(x_j) (x_i − x_j)) off the diagonal.
STARSEM_HOST_DEVICE constexpr double derivative_entry(int i, int j) {
  constexpr double inner = 0.6546536707079771;  // √(3/7)
  constexpr double x[n] = {-1, -inner, 0, inner, 1};
  constexpr double legendre[n] = {1, -3.0 / 7, 3.0 / 8, -3.0 / 7, 1};
  if (i == j) return i == 0 ? -5 : i == degree ? 5 : 0;
  return legendre[i] / (legendre[j] * (x[i] - x[j]));
}

/// Row i of D or Dᵀ, as it acts on the sums and the differences of mirrored points.
struct FoldedRow {
  float even[2], odd[2], centre;

  STARSEM_HOST_DEVICE constexpr FoldedRow(int i, bool is_transposed) : even{}, odd{}, centre{} {
    double row[n]{};
    for (int l = 0; l < n; ++l)
      row[l] = is_transposed ? derivative_entry(l, i) : derivative_entry(i, l);
    for (int l = 0; l < 2; ++l) {
      even[l] = static_cast<float>((row[l] + row[degree - l]) / 2);
      odd[l] = static_cast<float>((row[l] - row[degree - l]) / 2);
    }
    centre = static_cast<float>(row[2]);
  }
};

/// Multiplies a line by D or its transpose. Row 4 − i is row i mirrored and negated, so this takes
/// 18 operations in place of 22. The rows of D add up to zero, and give a constant exactly that.
template <bool Transposed, class T>
STARSEM_INLINE void apply(T (&line)[n]) {
  constexpr FoldedRow rows[] = {{0, Transposed}, {1, Transposed}, {2, Transposed}};
  const T centre = line[2];
  const T odd[] = {line[0] - line[4], line[1] - line[3]};
  T even[] = {line[0] + line[4], line[1] + line[3]};
  if constexpr (!Transposed) {
    for (T& sum : even) sum = sum - 2.0F * centre;
  }
  STARSEM_UNROLL
  for (int i = 0; i < 2; ++i) {
    T part = rows[i].even[0] * even[0] + rows[i].even[1] * even[1];
    if constexpr (Transposed) part = part + rows[i].centre * centre;
    line[i] = part + rows[i].odd[0] * odd[0] + rows[i].odd[1] * odd[1];
    line[degree - i] = line[i] - 2.0F * part;
  }
  line[2] = rows[2].odd[0] * odd[0] + rows[2].odd[1] * odd[1];
}

}  // namespace starsem::codelets::degree4
