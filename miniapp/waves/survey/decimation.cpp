#include "miniapp/waves/survey/decimation.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace starsem::waves {

/// A sinc under Kaiser's window, with his rules for its shape and length at 90 dB.
Decimator::Decimator(std::int64_t factor, std::int64_t samples, bool filters) : factor_(factor) {
  if (!filters) return;
  constexpr double shape = 8.96;
  constexpr std::int64_t reach = 29;  // in samples that are kept
  const double cutoff = (1 + passband) / 2 / static_cast<double>(factor);
  taps_.assign(std::min(reach * factor, 2 * samples), cutoff);
  for (std::size_t k = 1; k < taps_.size(); ++k) {
    const double phase = std::numbers::pi * cutoff * static_cast<double>(k);
    const double x = static_cast<double>(k) / static_cast<double>(reach * factor);
    taps_[k] *= std::sin(phase) / phase * std::cyl_bessel_i(0, shape * std::sqrt(1 - x * x)) /
                std::cyl_bessel_i(0, shape);
  }
}

std::vector<double> Decimator::operator()(std::span<const double> trace) const {
  const std::int64_t last = std::ssize(trace) - 1;
  const auto inside = [&](std::int64_t n) { return n < 0 ? 0 : trace[n]; };
  const auto at = [&](std::int64_t n) {
    return n <= last ? inside(n) : 2 * trace[last] - inside(2 * last - n);
  };
  std::vector<double> kept;
  for (std::int64_t n = 0; n <= last; n += factor_) {
    double sum = taps_[0] * trace[n];
    for (std::int64_t k = 1; k < std::ssize(taps_); ++k) sum += taps_[k] * (at(n - k) + at(n + k));
    kept.push_back(sum);
  }
  return kept;
}

}  // namespace starsem::waves
