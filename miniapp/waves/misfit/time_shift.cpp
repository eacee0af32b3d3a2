#include "miniapp/waves/misfit/time_shift.hpp"

#include <algorithm>
#include <numeric>

#include "miniapp/waves/misfit/correlation.hpp"

namespace starsem::waves {

namespace {

using Series = std::vector<double>;

/// Over the samples that both traces have.
double coefficient_at(const Series& synthetic, const Series& observed, const Series& weights,
                      std::ptrdiff_t lag) {
  const std::ptrdiff_t size = std::ssize(synthetic);
  double product = 0;
  double own = 0;
  double other = 0;
  for (std::ptrdiff_t n = std::max<std::ptrdiff_t>(0, lag); n < std::min(size, size + lag); ++n) {
    product += weights[n] * synthetic[n] * observed[n - lag];
    own += weights[n] * synthetic[n] * synthetic[n];
    other += weights[n] * observed[n - lag] * observed[n - lag];
  }
  return product != 0 ? product / std::sqrt(own) / std::sqrt(other) : 0;
}

/// The lag, of at most `most` either way, at which the correlation is largest in size. It is over
/// the observed trace's norm in the window, so that a stronger arrival nearby does not win.
std::ptrdiff_t best_lag(const Series& synthetic, const Series& observed, const Series& weights,
                        std::ptrdiff_t most) {
  Series windowed(synthetic.size());
  Series squares(observed.size());
  std::ranges::transform(synthetic, weights, windowed.begin(), std::multiplies{});
  std::ranges::transform(observed, observed, squares.begin(), std::multiplies{});
  const Series products = correlation(windowed, observed);
  const Series energies = correlation(weights, squares);
  const double rounding = 1e-14 * std::accumulate(squares.begin(), squares.end(), 0.0);
  const auto likeness = [&](std::ptrdiff_t lag) {
    const std::size_t i = (lag + std::ssize(products)) % std::ssize(products);
    return energies[i] > rounding ? std::abs(products[i]) / std::sqrt(energies[i]) : 0;
  };
  std::ptrdiff_t best = 0;
  for (std::ptrdiff_t lag = -most; lag <= most; ++lag) {
    if (likeness(lag) > likeness(best)) best = lag;
  }
  return best;
}

}  // namespace

/// The ends of the run pull that lag towards 0, so the coefficient then refines it.
TimeShift time_shift(const Series& synthetic, const Series& observed, const Series& weights) {
  const auto likeness = [&](std::ptrdiff_t lag) {
    return std::abs(coefficient_at(synthetic, observed, weights, lag));
  };
  const std::ptrdiff_t most = (std::ssize(weights) - std::ranges::count(weights, 0.0)) / 2;
  std::ptrdiff_t lag = best_lag(synthetic, observed, weights, most);
  for (const int way : {-1, 1}) {
    while (std::abs(lag) < most && likeness(lag + way) > likeness(lag)) lag += way;
  }
  const double before = likeness(lag - 1);
  const double after = likeness(lag + 1);
  const double curvature = 2 * likeness(lag) - before - after;
  const bool is_at_edge = std::abs(lag) == most;
  const double fraction = !is_at_edge && curvature > 0 ? (after - before) / (2 * curvature) : 0;
  return {static_cast<double>(lag) + fraction, coefficient_at(synthetic, observed, weights, lag),
          is_at_edge};
}

}  // namespace starsem::waves
