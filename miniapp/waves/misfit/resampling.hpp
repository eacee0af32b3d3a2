// From the pieces of a recorded channel to values at a run's steps.
#pragma once

#include <span>

#include "miniapp/io/traces/recording.hpp"
#include "miniapp/io/traces/time_axis.hpp"

namespace starsem::waves {

/// Drops the samples that a run has no use for. `date` is as in Processing.
void trim(Recording& recording, const TimeAxis& axis, double date);

struct Resampled {
  std::string fault;  ///< why the channel cannot be used, if it cannot
  std::int64_t first = 0, end = 0;
  std::vector<double> values{};  ///< one for each step, and 0 outside those
  bool is_constant = false;
};

/// It is exact up to 0.8 of the lower Nyquist frequency, to about 10⁻⁵.
Resampled resample(std::span<const Recording* const> pieces, const TimeAxis& axis, double date);

}  // namespace starsem::waves
