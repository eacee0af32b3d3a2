#pragma once

#include <cstdint>
#include <vector>

namespace starsem::waves {

/// Step n is at start + n·dt.
struct TimeAxis {
  double start = 0;
  double dt = 0;
  std::int64_t steps = 0;

  double at(std::int64_t step) const { return start + static_cast<double>(step) * dt; }
};

/// A stability limit less a margin, cut to three digits.
double default_time_step(double limit);

struct TimedValue {
  double time, value;
};

/// The time function of a source.
struct Wavelet {
  enum class Type : std::uint8_t { ricker, step, gaussian, file };

  Type type = Type::ricker;
  double delay = 0;
  double frequency = 0;               ///< of a ricker
  double half_duration = 0;           ///< of a step or a gaussian
  std::vector<TimedValue> samples{};  ///< of a file
};

std::vector<double> sample(const Wavelet& wavelet, const TimeAxis& axis);

/// The time before which a wavelet is negligible.
double onset(const Wavelet& wavelet);

/// Above which the spectrum is under a few percent of its peak; 0 if that is not known.
double highest_frequency(const Wavelet& wavelet);

double ricker(double frequency, double t);

}  // namespace starsem::waves
