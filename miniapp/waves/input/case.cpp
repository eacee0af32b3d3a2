#include "miniapp/waves/input/case.hpp"

namespace starsem::io {

TimeAxis time_axis(const Case& input, double dt) {
  const TimeSettings& time = input.time;
  std::int64_t steps = time.steps;
  if (steps == 0) {
    // An odd number of lags has one at 0.
    steps = steps_within(time.duration, dt, input.problem.origin) | (input.is_of_noise() ? 1 : 0);
  }
  return {input.is_of_noise() ? -dt * static_cast<double>(steps - 1) / 2 : time.start, dt, steps};
}

}  // namespace starsem::io
