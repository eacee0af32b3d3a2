// The derivative along one line of an element, with the degree known to the compiler.
#pragma once

#include "starsem/portable.hpp"

namespace starsem::codelets {

/// Basis::derivative for N points, as a constant.
template <int N>
class ConstantBasis {
 public:
  /// Newton's method on (1 − x²) P′, from a cubic that is close to Chebyshev's points.
  STARSEM_HOST_DEVICE constexpr ConstantBasis() {
    for (int i = 0; i < N; ++i) {
      const double s = 2.0 * i / (N - 1) - 1;
      double x = s * (1.5 - 0.5 * s * s);
      for (int iteration = 0; iteration < 20; ++iteration) {
        double below = 1;
        legendre_[i] = x;
        for (int k = 2; k < N; ++k) {
          const double next = ((2 * k - 1) * x * legendre_[i] - (k - 1) * below) / k;
          below = legendre_[i];
          legendre_[i] = next;
        }
        point_[i] = x;
        x -= (x * legendre_[i] - below) / (N * legendre_[i]);
      }
    }
  }

  STARSEM_HOST_DEVICE constexpr double derivative(int i, int j) const {
    constexpr double corner = N * (N - 1) / 4.0;
    if (i == j) return i == 0 ? -corner : i == N - 1 ? corner : 0;
    return legendre_[i] / (legendre_[j] * (point_[i] - point_[j]));
  }

 private:
  double point_[N]{}, legendre_[N]{};
};

/// The upper rows of D or Dᵀ, as they act on the sums and the differences of mirrored points.
/// A middle point counts as a sum by itself.
template <class Real, int N>
struct FoldedRows {
  static constexpr int pairs = N / 2, sums = (N + 1) / 2;

  Real even[sums][sums]{}, odd[sums][pairs]{};

  STARSEM_HOST_DEVICE constexpr explicit FoldedRows(bool is_transposed) {
    const ConstantBasis<N> basis;
    for (int i = 0; i < sums; ++i) {
      for (int l = 0; l < sums; ++l) {
        const double left = is_transposed ? basis.derivative(l, i) : basis.derivative(i, l);
        const double right =
            is_transposed ? basis.derivative(N - 1 - l, i) : basis.derivative(i, N - 1 - l);
        even[i][l] = static_cast<Real>((left + right) / 2);
        if (l < pairs) odd[i][l] = static_cast<Real>((left - right) / 2);
      }
    }
  }
};

/// Multiplies a line by D or its transpose. Row N − 1 − i is row i mirrored and negated, which
/// halves the multiplications. The rows of D add up to zero, and give a constant exactly that.
/// T is a Real, or a vector or SIMD pack of them.
template <bool Transposed, class Real, class T, int N>
STARSEM_INLINE void differentiate_line(T (&line)[N]) {
  constexpr FoldedRows<Real, N> rows(Transposed);
  constexpr int pairs = N / 2, sums = (N + 1) / 2;
  // D takes the innermost sum off the others, and then needs no column for it.
  constexpr int columns = Transposed ? sums : sums - 1;
  T even[sums], odd[pairs];
  STARSEM_UNROLL
  for (int l = 0; l < pairs; ++l) {
    even[l] = line[l] + line[N - 1 - l];
    odd[l] = line[l] - line[N - 1 - l];
  }
  if constexpr (N % 2 == 1) even[pairs] = line[pairs];
  if constexpr (!Transposed) {
    STARSEM_UNROLL
    for (int l = 0; l < columns; ++l) even[l] = even[l] - Real{1 + N % 2} * even[columns];
  }
  STARSEM_UNROLL
  for (int i = 0; i < sums; ++i) {
    const bool has_even = columns > 0 && i < pairs;
    T part = rows.even[i][0] * even[0];
    STARSEM_UNROLL
    for (int l = 1; l < columns; ++l) part = part + rows.even[i][l] * even[l];
    T all = has_even ? part + rows.odd[i][0] * odd[0] : rows.odd[i][0] * odd[0];
    STARSEM_UNROLL
    for (int l = 1; l < pairs; ++l) all = all + rows.odd[i][l] * odd[l];
    line[N - 1 - i] = has_even ? all - Real{2} * part : all;
    line[i] = all;
  }
}

}  // namespace starsem::codelets
