#pragma once

#include <vector>

namespace starsem::waves {

/// The delay τ, in samples, for which observed(t − τ) is most like `synthetic` under the weights.
/// It is exact for a shifted and scaled copy, but for the interpolation between samples. It is 0 if
/// the traces correlate at no delay.
double time_shift(const std::vector<double>& synthetic, const std::vector<double>& observed,
                  const std::vector<double>& weights);

}  // namespace starsem::waves
