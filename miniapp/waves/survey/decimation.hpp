#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace starsem::waves {

/// Keeps every n-th sample of a trace, from the first.
class Decimator {
 public:
  /// The share of the new Nyquist frequency that a filter leaves as it is, to 10⁻⁴.
  static constexpr double passband = 0.8;

  /// With `filters`, it first removes all above the new Nyquist frequency, with no shift in time.
  Decimator(std::int64_t factor, std::int64_t samples, bool filters);

  /// The filter takes a trace to be at rest before its start, and to keep its slope at its end.
  std::vector<double> operator()(std::span<const double> trace) const;

 private:
  std::int64_t factor_;
  std::vector<double> taps_{1};  ///< from the centre outwards
};

}  // namespace starsem::waves
