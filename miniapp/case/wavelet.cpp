#include "miniapp/case/wavelet.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>

namespace starsem {
namespace {

/// By the cubic through the four nearest samples; zero before the first, and the last thereafter.
double interpolate(const Samples& samples, double t, double rounding) {
  const std::span<const double> times = samples.times();
  if (t < times.front() - rounding) return 0;
  if (t >= times.back()) return samples.back().value;
  const std::ptrdiff_t count = std::min<std::ptrdiff_t>(4, std::ssize(times));
  const std::ptrdiff_t next = std::ranges::upper_bound(times, t) - times.begin();
  const std::ptrdiff_t first = std::clamp<std::ptrdiff_t>(next - 2, 0, std::ssize(times) - count);
  if (next > 0 && t == times[next - 1]) return samples[next - 1].value;
  double sum = 0;
  for (std::ptrdiff_t a = first; a < first + count; ++a) {
    double term = samples[a].value;
    for (std::ptrdiff_t b = first; b < first + count; ++b) {
      if (a != b) term *= (t - times[b]) / (times[a] - times[b]);
    }
    sum += term;
  }
  return sum;
}

/// It swells over the fewest whole periods that last 200 s.
double sine(double frequency, double t) {
  const double periods = std::ceil(200 * frequency);
  const double swell =
      std::sin(std::numbers::pi / 2 * std::clamp(frequency * t / periods, 0.0, 1.0));
  return swell * swell * std::sin(2 * std::numbers::pi * frequency * t);
}

/// ω x e⁻ˣ, with x = ωt. The smooth one starts as x², and joins that at x = 2.31.
double brune(double frequency, double t, bool is_smooth) {
  constexpr double join = 2.31;
  const double omega = 2 * std::numbers::pi * frequency;
  const double x = std::max(0.0, omega * t);
  const double rest = 1 - x / join;
  const double pulse = omega * x * std::exp(-x);
  if (!is_smooth || rest <= 0) return pulse;
  return pulse * x / 2 * (rest * rest * rest + (2 + 2 * rest + 5 * rest * rest) / join);
}

double value_at(const Wavelet& wavelet, double t, double dt) {
  if (wavelet.type == Wavelet::Type::file) return interpolate(wavelet.samples, t, 1e-3 * dt);
  if (wavelet.type == Wavelet::Type::ricker) return ricker(wavelet.frequency, t);
  if (wavelet.type == Wavelet::Type::sine) return sine(wavelet.frequency, t);
  if (wavelet.frequency > 0)
    return brune(wavelet.frequency, t, wavelet.type == Wavelet::Type::smooth_brune);
  const double rate = triangle_fit / wavelet.half_duration;
  if (wavelet.type == Wavelet::Type::step) return 0.5 * std::erfc(-rate * t);
  return rate * std::numbers::inv_sqrtpi * std::exp(-rate * rate * t * t);
}

}  // namespace

Samples::Samples(std::span<const TimedValue> series, const Samples& other) {
  const auto column = [](std::span<const TimedValue> part, double TimedValue::* member) {
    const auto numbers = std::make_shared<std::vector<double>>(part.size());
    std::ranges::transform(part, numbers->begin(), member);
    return numbers;
  };
  // By their bits, so that the series comes back exactly, with the signs of its zeros.
  const auto bits = [](double x) { return std::bit_cast<std::uint64_t>(x); };
  const auto repeats = [&](std::size_t n) {
    return bits(series[n].value) == bits(series[n - 1].value);
  };
  const bool shares = std::ranges::equal(series, other.times(), [&](const TimedValue& a, double b) {
    return bits(a.time) == bits(b);
  });
  times_ = shares ? other.times_ : column(series, &TimedValue::time);
  std::size_t end = series.size();
  while (end > 1 && repeats(end - 1)) --end;
  while (skipped_ + 1 < end && repeats(skipped_ + 1)) ++skipped_;
  values_ = column(series.subspan(skipped_, end - skipped_), &TimedValue::value);
}

TimedValue Samples::operator[](std::size_t n) const {
  const std::size_t held = std::min(n - std::min(n, skipped_), values_->size() - 1);
  return {(*times_)[n], (*values_)[held]};
}

std::vector<TimedValue> Samples::all() const {
  std::vector<TimedValue> series(size());
  for (std::size_t n = 0; n < size(); ++n) series[n] = (*this)[n];
  return series;
}

void Samples::count_bytes(std::map<const void*, std::size_t>& bytes) const {
  for (const auto* numbers : {times_.get(), values_.get()}) {
    if (numbers != nullptr) bytes[numbers] = numbers->size() * sizeof(double);
  }
}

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
  if (wavelet.frequency > 0) return wavelet.delay;
  return wavelet.delay - (wavelet.type == Wavelet::Type::step ? 2 : 3) * wavelet.half_duration;
}

}  // namespace starsem
