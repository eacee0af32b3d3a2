#pragma once

#include "starsem/portable.hpp"

namespace starsem {

inline constexpr int max_degree = 9;

/// The Lagrange polynomials ℓ_j on the Gauss-Lobatto-Legendre points of [−1, 1].
/// Point (i, j, k) of an element has the index i + n (j + n k), with n = size().
template <class Real>
struct Basis {
  int degree;
  Real point[max_degree + 1];
  Real weight[max_degree + 1];
  Real derivative[max_degree + 1][max_degree + 1];  ///< [i][j] is ℓ_j′ at point i

  STARSEM_INLINE int size() const { return degree + 1; }
  STARSEM_INLINE int points_per_element() const { return size() * size() * size(); }
};

template <class To, class From>
Basis<To> cast(const Basis<From>& basis) {
  Basis<To> result{basis.degree, {}, {}, {}};
  for (int i = 0; i < basis.size(); ++i) {
    result.point[i] = static_cast<To>(basis.point[i]);
    result.weight[i] = static_cast<To>(basis.weight[i]);
    for (int j = 0; j < basis.size(); ++j) {
      result.derivative[i][j] = static_cast<To>(basis.derivative[i][j]);
    }
  }
  return result;
}

}  // namespace starsem
