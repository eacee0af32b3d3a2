#include "miniapp/waves/wavelet.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <span>

namespace starsem::waves {
namespace {

/// Makes the Gaussian resemble a triangle of the same half-duration.
constexpr double triangle_fit = 1.628;

/// By the cubic through the four nearest samples; zero before the first, and the last thereafter.
double interpolate(std::span<const TimedValue> samples, double t, double rounding) {
  if (t < samples.front().time - rounding) return 0;
  if (t >= samples.back().time) return samples.back().value;
  const std::ptrdiff_t count = std::min<std::ptrdiff_t>(4, std::ssize(samples));
  const std::ptrdiff_t next =
      std::ranges::upper_bound(samples, t, {}, &TimedValue::time) - samples.begin();
  const auto near =
      samples.subspan(std::clamp<std::ptrdiff_t>(next - 2, 0, std::ssize(samples) - count), count);
  double sum = 0;
  for (const TimedValue& a : near) {
    double term = a.value;
    for (const TimedValue& b : near) {
      if (&a != &b) term *= (t - b.time) / (a.time - b.time);
    }
    sum += term;
  }
  return sum;
}

double value_at(const Wavelet& wavelet, double t, double dt) {
  if (wavelet.type == Wavelet::Type::file) return interpolate(wavelet.samples, t, 1e-3 * dt);
  if (wavelet.type == Wavelet::Type::ricker) return ricker(wavelet.frequency, t);
  const double rate = triangle_fit / wavelet.half_duration;
  if (wavelet.type == Wavelet::Type::step) return 0.5 * std::erfc(-rate * t);
  return rate * std::numbers::inv_sqrtpi * std::exp(-rate * rate * t * t);
}

}  // namespace

double ricker(double frequency, double t) {
  const double q = std::pow(std::numbers::pi * frequency * t, 2);
  return (1 - 2 * q) * std::exp(-q);
}

std::vector<double> sample(const Wavelet& wavelet, const TimeAxis& axis) {
  std::vector<double> values(axis.steps);
  for (std::int64_t n = 0; n < axis.steps; ++n) {
    values[n] = value_at(wavelet, axis.at(n) - wavelet.delay, axis.dt);
  }
  return values;
}

double onset(const Wavelet& wavelet) {
  if (wavelet.type == Wavelet::Type::file) return wavelet.delay + wavelet.samples.front().time;
  if (wavelet.type == Wavelet::Type::ricker) return wavelet.delay - 1.2 / wavelet.frequency;
  return wavelet.delay - (wavelet.type == Wavelet::Type::step ? 2 : 3) * wavelet.half_duration;
}

double highest_frequency(const Wavelet& wavelet) {
  if (wavelet.type == Wavelet::Type::file) return 0;
  return wavelet.type == Wavelet::Type::ricker ? 2.5 * wavelet.frequency
                                               : 1 / wavelet.half_duration;
}

double default_time_step(double limit) {
  constexpr double margin = 0.05;
  const double dt = (1 - margin) * limit;
  const double scale = std::pow(10, 2 - std::floor(std::log10(dt)));
  return std::floor(dt * scale) / scale;
}

}  // namespace starsem::waves
