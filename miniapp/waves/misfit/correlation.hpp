// Correlations and filters of series, by Fourier's transform.
#pragma once

#include <complex>
#include <functional>
#include <vector>

namespace starsem::waves {

using Transform = std::vector<std::complex<double>>;

/// Of the series followed by enough zeros that no correlation wraps around. Entry k is for
/// k/size() cycles per sample.
Transform fourier(std::vector<double> series);
std::vector<double> inverse_fourier(const Transform& transform);

/// Multiplies each frequency by a gain, which takes it in cycles per sample, from 0 to ½.
std::vector<double> with_gain(std::vector<double> series,
                              const std::function<std::complex<double>(double)>& gain);

/// Σ a(t) b(t − lag), for series of one length. The negative lags count from the end.
std::vector<double> correlation(const std::vector<double>& a, const std::vector<double>& b);

}  // namespace starsem::waves
