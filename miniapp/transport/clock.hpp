#pragma once

#include <fmt/format.h>

#include "miniapp/transport/problem.hpp"
#include "starsem/error.hpp"

namespace starsem::transport {

/// Chooses the steps, so that they keep to the problem's limits and end on its duration.
struct Clock {
  /// `rate` is the Courant number of a step of one second.
  void choose_step(const Problem& problem, std::int64_t steps_done, double rate) {
    constexpr double most_growth = 1.2;
    const double time = problem.time.start + elapsed;
    double dt = problem.dt.at ? problem.dt({}, time) : HUGE_VAL;
    if (problem.courant)
      dt = std::min({dt, *problem.courant / rate, steps_done > 0 ? most_growth * steps[0] : dt});
    if (std::isinf(dt))
      throw InputError(problem.origin + ": nothing moves at the start, so give time.dt");
    if (!(dt > 0)) {
      throw InputError(fmt::format("{}: the step at t = {} is {}; it must be above 0",
                                   problem.dt.at ? problem.dt.place : problem.origin, time, dt));
    }
    if (problem.time.steps > 0) {
      steps_left = problem.time.steps - steps_done;
    } else {
      constexpr double rounding = 1e-9;  // that the sum of the steps so far may have
      const double rest = problem.time.duration - elapsed;
      steps_left = io::steps_within(rest, (1 + rounding) * dt, problem.origin);
      dt = rest / static_cast<double>(steps_left);
    }
    steps = steps_done > 0 ? std::array{dt, steps[0], steps[1]} : std::array{dt, dt, dt};
    largest_courant = std::max(largest_courant, rate * dt);
  }

  /// Comes after each step.
  void advance(const Problem& problem) {
    elapsed += steps[0];
    times = {problem.time.start + elapsed, times[0], times[1]};
  }

  void exchange_with(runtime::Archive& archive) {
    workloads::exchange_row(archive, "clock", elapsed, times[0], times[1], times[2], steps[0],
                            steps[1], steps[2], steps_left, largest_courant);
  }

  double elapsed = 0;             ///< since the start, whose size would otherwise round the steps
  std::array<double, 3> times{};  ///< of the latest level, and of the two before it
  std::array<double, 3> steps{};  ///< the next, and the two before it
  std::int64_t steps_left = 0;
  double largest_courant = 0;
};

}  // namespace starsem::transport
