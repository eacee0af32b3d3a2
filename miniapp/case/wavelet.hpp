#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <vector>

#include "miniapp/io/traces/time_axis.hpp"

namespace starsem {

/// A series of values at ascending times. A finite fault has thousands, so copies share their
/// memory, and a run of equal values at either end takes none.
class Samples {
 public:
  Samples() = default;
  /// Shares the times of `other`, if they are the same.
  Samples(std::span<const TimedValue> series, const Samples& other);
  explicit Samples(std::span<const TimedValue> series) : Samples(series, Samples()) {}

  std::size_t size() const { return times().size(); }
  std::span<const double> times() const { return times_ ? *times_ : std::span<const double>(); }
  TimedValue operator[](std::size_t n) const;
  TimedValue front() const { return (*this)[0]; }
  TimedValue back() const { return (*this)[size() - 1]; }
  std::vector<TimedValue> all() const;

  /// Enters the bytes that it holds by their address, so that shared ones count once.
  void count_bytes(std::map<const void*, std::size_t>& bytes) const;

 private:
  std::shared_ptr<const std::vector<double>> times_, values_;
  std::size_t skipped_ = 0;  ///< values before those that are held
};

/// Makes a Gaussian resemble a triangle of the same half-duration.
inline constexpr double triangle_fit = 1.628;

/// The time function of a source.
struct Wavelet {
  enum class Type : std::uint8_t { ricker, step, gaussian, file, sine, brune, smooth_brune };

  Type type = Type::ricker;
  double delay = 0;
  double frequency = 0;      ///< of a ricker or a sine, or the corner of Brune's pulses
  double half_duration = 0;  ///< of a step or a gaussian
  Samples samples{};         ///< of a file
};

std::vector<double> sample(const Wavelet& wavelet, const TimeAxis& axis);

/// The time before which a wavelet is negligible.
double onset(const Wavelet& wavelet);

double ricker(double frequency, double t);

}  // namespace starsem
