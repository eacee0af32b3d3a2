#include "miniapp/case/spectrum.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>
#include <unsupported/Eigen/FFT>

namespace starsem {
namespace {

double peak_of(const std::vector<double>& values) {
  return std::abs(std::ranges::max(values, {}, [](double x) { return std::abs(x); }));
}

/// As many even steps as a file has samples, over the same time; or up to a formula's centre, or
/// over the first period of one that has none.
TimeAxis own_axis(const Wavelet& wavelet) {
  const bool is_file = wavelet.type == Wavelet::Type::file;
  const std::int64_t steps = is_file ? std::ssize(wavelet.samples) : 1001;
  const double start = onset(wavelet);
  double end = is_file ? wavelet.delay + wavelet.samples.back().time : wavelet.delay;
  if (end == start && wavelet.frequency > 0) end += 1 / wavelet.frequency;
  return {start, (end - start) / static_cast<double>(std::max<std::int64_t>(1, steps - 1)), steps};
}

/// Of evenly spaced values.
Spectrum measured(std::vector<double> values, double dt) {
  const double peak = peak_of(values);
  if (!std::isnormal(peak)) return {};
  for (double& value : values) value /= peak;
  const bool is_step = std::abs(values.back()) > 0.25;
  if (is_step) std::adjacent_difference(values.begin(), values.end(), values.begin());
  values.resize(std::bit_ceil(std::max<std::size_t>(4096, 2 * values.size())));
  std::vector<std::complex<double>> transform;
  Eigen::FFT<double>().fwd(transform, values);

  std::vector<double> power(values.size() / 2);
  for (std::size_t k = 0; k < power.size(); ++k) power[k] = std::norm(transform[k]);
  std::vector<double> energy(power.size());
  std::partial_sum(power.begin(), power.end(), energy.begin());
  const double largest = std::ranges::max(power);
  const auto hertz = [&](std::ptrdiff_t k) {
    return (static_cast<double>(k) + 0.5) / (dt * static_cast<double>(values.size()));
  };
  const auto holding = [&](double share) {
    return hertz(std::ranges::lower_bound(energy, share * energy.back()) - energy.begin());
  };
  const auto last_above = [&](double share) {
    const auto is_above = [&](double p) { return p >= share * share * largest; };
    return hertz(power.rend() - std::find_if(power.rbegin(), power.rend(), is_above) - 1);
  };
  return {holding(0.1), holding(0.5), last_above(0.03), last_above(1e-4), power[0] > largest / 4};
}

}  // namespace

Spectrum spectrum_of(const Wavelet& wavelet) {
  if (const double f = wavelet.frequency; f > 0) {
    if (wavelet.type == Wavelet::Type::ricker) return {0.634 * f, 1.043 * f, 2.5 * f, 4 * f, false};
    if (wavelet.type == Wavelet::Type::sine) return {f, f, f, 2 * f, false};
    return {0.0789 * f, 0.442 * f, 5.7 * f, 100 * f, true};
  }
  if (wavelet.type != Wavelet::Type::file) {
    const double f = 1 / wavelet.half_duration;
    return {0.0326 * f, 0.175 * f, f, 1.6 * f, true};
  }
  const TimeAxis own = own_axis(wavelet);
  if (own.steps == 1) return {HUGE_VAL, HUGE_VAL, HUGE_VAL, HUGE_VAL, true};
  return measured(sample(wavelet, own), own.dt);
}

bool has_begun(const Wavelet& wavelet, double time) {
  const TimeAxis own = own_axis(wavelet);
  const std::vector<double> values = sample(wavelet, own);
  const double peak = peak_of(values);
  for (std::int64_t n = 0; n < own.steps && own.at(n) < time - 1e-3 * own.dt; ++n) {
    if (std::abs(values[n]) > 5e-3 * peak) return true;
  }
  return false;
}

bool would_alias(const Wavelet& wavelet, double dt) {
  if (wavelet.type == Wavelet::Type::file &&
      (wavelet.samples.size() == 1 || own_axis(wavelet).dt > 0.99 * dt))
    return false;
  return 2 * dt * spectrum_of(wavelet).high > 1;
}

std::array<double, 4> cubic_weights(double x) {
  return {-(x - 1) * (x - 2) * (x - 3) / 6, x * (x - 2) * (x - 3) / 2, -x * (x - 1) * (x - 3) / 2,
          x * (x - 1) * (x - 2) / 6};
}

/// Finer samples are shared out among the four nearest steps, by the weights of cubic
/// interpolation. That keeps their sum, and their first three moments in time.
std::vector<double> amplitudes_of(const Wavelet& wavelet, const TimeAxis& axis) {
  if (!would_alias(wavelet, axis.dt)) return sample(wavelet, axis);
  const double parts = wavelet.type == Wavelet::Type::file
                           ? std::min(4096.0, 2 * std::ceil(axis.dt / own_axis(wavelet).dt))
                           : 32;
  const double fine = axis.dt / parts;
  Wavelet widened = wavelet;
  widened.half_duration = std::max(wavelet.half_duration, 2 * fine);
  std::vector<double> amplitudes(axis.steps + 4);
  for (std::int64_t n = -1; n <= axis.steps; ++n) {
    const std::int64_t first = std::max<std::int64_t>(0, n - 1);
    double x = static_cast<double>(n - first) + 0.5 / parts;
    for (const double value : sample(widened, {axis.at(n) + fine / 2, fine, std::lround(parts)})) {
      const std::array weights = cubic_weights(x);
      for (int k = 0; k < 4; ++k) amplitudes[first + k] += value * weights[k] / parts;
      x += 1 / parts;
    }
  }
  amplitudes.resize(axis.steps);
  return amplitudes;
}

}  // namespace starsem
