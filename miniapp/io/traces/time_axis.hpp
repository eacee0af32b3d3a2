#pragma once

#include <cstdint>

namespace starsem {

/// Step n is at start + n·dt.
struct TimeAxis {
  double start = 0;
  double dt = 0;
  std::int64_t steps = 0;

  double at(std::int64_t step) const { return start + static_cast<double>(step) * dt; }
};

struct TimedValue {
  double time, value;
};

}  // namespace starsem
