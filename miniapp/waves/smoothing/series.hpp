// exp(−A/2) as a sum of Chebyshev polynomials of A, where A = M⁻¹K is minus the mesh's Laplacian.
#pragma once

#include <span>
#include <vector>

#include "starsem/basis.hpp"
#include "starsem/hexahedron.hpp"

namespace starsem::waves {

/// Bounds the eigenvalues of A by those of its elements, each taken alone.
class EigenvalueBound {
 public:
  explicit EigenvalueBound(const Basis<double>& basis);

  /// From the metrics of an element's points.
  double of_element(std::span<const Metric<double>> metrics) const;

 private:
  double of_line_;  ///< the largest eigenvalue of one element on [−1, 1]
};

/// The c_k of exp(−λ/2) = Σ c_k T_k(1 − 2λ/bound), for λ from 0 to `bound`. They add up to 1.
std::vector<double> chebyshev_weights(double bound);

}  // namespace starsem::waves
