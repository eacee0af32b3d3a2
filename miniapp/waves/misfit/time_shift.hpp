#pragma once

#include <vector>

namespace starsem::waves {

struct TimeShift {
  double samples;
  double coefficient;  ///< of the correlation there, from −1 to 1
  bool is_at_edge;     ///< of the range, so that a better one may lie beyond
};

/// The delay τ, of up to half the window, for which observed(t − τ) or its negative is most like
/// `synthetic` under the weights. It is exact for a shifted and scaled copy, but for the
/// interpolation between samples.
TimeShift time_shift(const std::vector<double>& synthetic, const std::vector<double>& observed,
                     const std::vector<double>& weights);

}  // namespace starsem::waves
