// Gauss-Lobatto-Legendre points and the Lagrange polynomials on them.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>

#include "starsem/basis.hpp"
#include "starsem/tensor.hpp"

namespace starsem::mesh {

/// The basis of a degree from 1 to max_degree.
Basis<double> gll_basis(int degree);

/// Every polynomial of a basis, and its derivative, at one coordinate.
struct Lagrange {
  std::array<double, max_degree + 1> value, slope;
};

Lagrange lagrange_at(const Basis<double>& basis, double xi);

/// The element's point that is nearest to (ξ, η, ζ).
inline int nearest_point(const Basis<double>& basis, const Vec3<double>& r) {
  int point = 0;
  for (int axis = 2; axis >= 0; --axis) {
    const double* nearest =
        std::ranges::min_element(basis.point, basis.point + basis.size(), {},
                                 [&](double p) { return std::abs(p - r[axis]); });
    point = point * basis.size() + static_cast<int>(nearest - basis.point);
  }
  return point;
}

/// Calls visit(index, i, j, k) for each point of an element, in storage order.
template <class Visit>
void for_each_point(int degree, const Visit& visit) {
  int index = 0;
  for (int k = 0; k <= degree; ++k) {
    for (int j = 0; j <= degree; ++j) {
      for (int i = 0; i <= degree; ++i) visit(index++, i, j, k);
    }
  }
}

}  // namespace starsem::mesh
