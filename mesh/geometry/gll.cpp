#include "mesh/geometry/gll.hpp"

#include <cmath>
#include <numbers>

namespace starsem::mesh {
namespace {

/// The roots of P_{N−1} − ξ P_N, whose derivative is −(N + 1) P_N, by Newton's method.
double gll_point(int degree, int i) {
  if (2 * i == degree) return 0;
  if (2 * i > degree) return -gll_point(degree, degree - i);
  double xi = -std::cos(std::numbers::pi * i / degree);
  for (int iteration = 0; i > 0 && iteration < 10; ++iteration) {
    const double p = std::legendre(degree, xi);
    xi += (std::legendre(degree - 1, xi) - xi * p) / ((degree + 1) * p);
  }
  return xi;
}

}  // namespace

Basis<double> gll_basis(int degree) {
  Basis<double> basis{};
  basis.degree = degree;
  std::array<double, max_degree + 1> p{};
  for (int i = 0; i <= degree; ++i) {
    basis.point[i] = gll_point(degree, i);
    p[i] = std::legendre(degree, basis.point[i]);
    basis.weight[i] = 2 / (degree * (degree + 1) * p[i] * p[i]);
  }
  for (int i = 0; i <= degree; ++i) {
    for (int j = 0; j <= degree; ++j) {
      if (i != j) basis.derivative[i][j] = p[i] / (p[j] * (basis.point[i] - basis.point[j]));
    }
  }
  basis.derivative[degree][degree] = degree * (degree + 1) / 4.0;
  basis.derivative[0][0] = -basis.derivative[degree][degree];
  return basis;
}

Lagrange lagrange_at(const Basis<double>& basis, double xi) {
  Lagrange result{};
  for (int j = 0; j < basis.size(); ++j) {
    result.value[j] = 1;
    for (int m = 0; m < basis.size(); ++m) {
      if (m != j) result.value[j] *= (xi - basis.point[m]) / (basis.point[j] - basis.point[m]);
    }
  }
  // ℓ_j′ has a lower degree, so its values at the points interpolate it exactly.
  for (int j = 0; j < basis.size(); ++j) {
    for (int i = 0; i < basis.size(); ++i) {
      result.slope[j] += result.value[i] * basis.derivative[i][j];
    }
  }
  return result;
}

}  // namespace starsem::mesh
