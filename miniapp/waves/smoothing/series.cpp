#include "miniapp/waves/smoothing/series.hpp"

#include <Eigen/Core>
#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

namespace starsem::waves {

/// With B = W^½ D W^−½, that is the largest eigenvalue of BᵀB, which its row sums bound.
EigenvalueBound::EigenvalueBound(const Basis<double>& basis) {
  Eigen::MatrixXd b(basis.size(), basis.size());
  for (int i = 0; i < basis.size(); ++i) {
    for (int j = 0; j < basis.size(); ++j)
      b(i, j) = basis.derivative[i][j] * std::sqrt(basis.weight[i] / basis.weight[j]);
  }
  of_line_ = b.transpose().lazyProduct(b).cwiseAbs().rowwise().sum().maxCoeff();
}

/// With G = J ∇ξ_α·∇ξ_β, the energy dᵀG d of the derivatives d is at most Σ_α d_α² Σ_β |G_αβ|.
double EigenvalueBound::of_element(std::span<const Metric<double>> metrics) const {
  std::array<double, 3> stiffness{};
  double lightest = HUGE_VAL;
  for (const auto& [cofactor, jacobian] : metrics) {
    const std::array all{cofactor.xi, cofactor.eta, cofactor.zeta};
    for (int a = 0; a < 3; ++a) {
      double row = 0;
      for (const Vec3<double>& other : all) row += std::abs(dot(all[a], other)) / jacobian;
      stiffness[a] = std::max(stiffness[a], row);
    }
    lightest = std::min(lightest, jacobian);
  }
  return of_line_ * (stiffness[0] + stiffness[1] + stiffness[2]) / lightest;
}

/// With a = bound/4 they are e⁻ᵃ I_0(a), and then 2e⁻ᵃ I_k(a), which fall as exp(−k²/2a). The
/// ratios of those Bessel functions follow from I_{k−1}/I_k = 2k/a + I_{k+1}/I_k, which is stable
/// downwards.
std::vector<double> chebyshev_weights(double bound) {
  const double a = bound / 4;
  std::vector<double> weights(10 + static_cast<std::size_t>(6 * std::sqrt(a)), 1);
  double ratio = 0;
  for (std::size_t k = weights.size() - 1; k > 0; --k)
    weights[k] = ratio = 1 / (2 * static_cast<double>(k) / a + ratio);
  weights[1] *= 2;
  std::partial_sum(weights.begin(), weights.end(), weights.begin(), std::multiplies{});
  const double sum = std::accumulate(weights.begin(), weights.end(), 0.0);
  for (double& weight : weights) weight /= sum;
  return weights;
}

}  // namespace starsem::waves
