#include "miniapp/waves/time_shift.hpp"

#include <algorithm>
#include <bit>
#include <unsupported/Eigen/FFT>

namespace starsem::waves {
namespace {

using Series = std::vector<double>;

/// The lag, of at most `most` either way, at which Σ a(t) b(t − lag) is largest.
std::ptrdiff_t best_lag(Series a, Series b, std::ptrdiff_t most) {
  const auto size = static_cast<std::ptrdiff_t>(std::bit_ceil(2 * a.size() + 2));
  a.resize(size);
  b.resize(size);
  Eigen::FFT<double> fft;
  std::vector<std::complex<double>> product;
  std::vector<std::complex<double>> other;
  fft.fwd(product, a);
  fft.fwd(other, b);
  for (std::ptrdiff_t k = 0; k < size; ++k) product[k] *= std::conj(other[k]);
  fft.inv(a, product);
  std::ptrdiff_t best = 0;
  for (std::ptrdiff_t lag = -most; lag <= most; ++lag) {
    if (a[(lag + size) % size] > a[(best + size) % size]) best = lag;
  }
  return best;
}

}  // namespace

/// The plain correlation finds the peak. A window's edges bias it, so the correlation over the
/// observed trace's norm within the window then refines it.
double time_shift(const Series& synthetic, const Series& observed, const Series& weights) {
  const std::ptrdiff_t size = std::ssize(synthetic);
  Series windowed(size);
  std::ranges::transform(synthetic, weights, windowed.begin(), std::multiplies{});
  const auto likeness = [&](std::ptrdiff_t lag) {
    double product = 0;
    double norm = 0;
    for (std::ptrdiff_t n = std::max<std::ptrdiff_t>(0, lag); n < std::min(size, size + lag); ++n) {
      product += windowed[n] * observed[n - lag];
      norm += weights[n] * observed[n - lag] * observed[n - lag];
    }
    return norm > 0 ? product / std::sqrt(norm) : 0;
  };

  std::ptrdiff_t lag = best_lag(windowed, observed, (size - std::ranges::count(weights, 0.0)) / 2);
  if (!(likeness(lag) > 0)) return 0;
  for (const int way : {-1, 1}) {
    while (likeness(lag + way) > likeness(lag)) lag += way;
  }
  const double before = likeness(lag - 1);
  const double after = likeness(lag + 1);
  const double curvature = 2 * likeness(lag) - before - after;
  return static_cast<double>(lag) + (curvature > 0 ? (after - before) / (2 * curvature) : 0);
}

}  // namespace starsem::waves
