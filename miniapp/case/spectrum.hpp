#pragma once

#include <array>

#include "miniapp/case/wavelet.hpp"

namespace starsem {

/// Where a wavelet has its energy, in Hz. That of a step is its derivative's.
struct Spectrum {
  double tenth = 0;   ///< a tenth of the energy lies below
  double median = 0;  ///< and half
  double high = 0;    ///< above, the amplitude is under 3% of its peak
  double limit = 0;   ///< and under 10⁻⁴
  /// It is level towards 0 Hz, as that of a step or an impulse is, so any low-pass filter leaves a
  /// signal.
  bool is_impulse = true;
};

Spectrum spectrum_of(const Wavelet& wavelet);

/// Whether it has risen above half a percent of its peak before that time.
bool has_begun(const Wavelet& wavelet, double time);

/// Whether its values at steps of dt would miss some of it.
bool would_alias(const Wavelet& wavelet, double dt);

/// Of samples at 0, 1, 2 and 3, for the value of the cubic through them at x.
std::array<double, 4> cubic_weights(double x);

/// Its values at the steps; or if those would alias, a series that has its low frequencies.
std::vector<double> amplitudes_of(const Wavelet& wavelet, const TimeAxis& axis);

}  // namespace starsem
