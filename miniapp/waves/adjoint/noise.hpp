// Correlations of ambient noise, and their kernels, after Tromp, Luo, Hanasoge and Peter (2010).
#pragma once

#include "miniapp/waves/adjoint/adjoint.hpp"

namespace starsem::waves {

/// A density on the noise's faces: δΨ = ∫ K δσ dS.
struct StrengthKernel {
  const Domain* domain;
  std::vector<std::vector<double>> at_nodes;  ///< of each block's solid

  double at(std::size_t block, std::size_t element, int point) const;
  /// ∫ integrand(position, K) dS. All ranks call it.
  double integrate(const std::function<double(const Point&, double)>& integrand) const;
};

struct NoiseResult {
  /// Its seismograms are the correlations. Its loop covers all passes.
  AdjointResult structure;
  StrengthKernel strength;
};

/// The problem's one source is the force at the reference station, whose wavelet is the noise's
/// autocorrelation. With that centred in the axis, a receiver's time is the lag.
template <class Real>
ForwardResult correlate_noise(const Body<Real>& body, const TimeAxis& axis);

/// And the kernels of a misfit of those correlations.
template <class Real>
NoiseResult run_noise(const Body<Real>& body, const TimeAxis& axis, const Misfit& misfit,
                      const AdjointOptions& options = {});

}  // namespace starsem::waves
