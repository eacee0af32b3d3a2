#include "miniapp/case/time.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "miniapp/case/section.hpp"
#include "starsem/error.hpp"

namespace starsem::io {

void read_length(const Section& section, TimeSettings& time) {
  if (section.has_first_of("steps", "duration")) {
    time.steps = section["steps"].integer(1, max_steps);
  } else {
    time.duration = section["duration"].positive();
  }
}

void read_step(const Section& section, TimeSettings& time) {
  if (const std::optional<Entry> dt = section.find("dt")) {
    time.dt = dt->positive();
    time.dt_place = dt->place();
  }
}

double in_three_digits(double dt) {
  const double scale = std::pow(10, 2 - std::floor(std::log10(dt)));
  return std::floor(dt * scale) / scale;
}

double default_time_step(double limit) {
  constexpr double margin = 0.05;
  return in_three_digits((1 - margin) * limit);
}

double stable_step(const TimeSettings& time, double stability_limit) {
  const double safe_dt = default_time_step(stability_limit);
  const double dt = time.dt.value_or(safe_dt);
  if (dt > stability_limit) {
    throw InputError(
        fmt::format("{}: {} s is unstable; the limit is {:.4g} s. Use {} or less, or leave dt out",
                    time.dt_place, dt, stability_limit, safe_dt));
  }
  return dt;
}

std::int64_t steps_within(double duration, double dt, const std::string& origin) {
  // A duration that is a multiple of dt but for rounding gets no extra step.
  const double steps = std::max(1.0, std::ceil(duration / dt * (1 - 1e-12)));
  if (steps > max_steps) {
    throw InputError(
        fmt::format("{}: time.duration: {} s takes {:.3g} steps of {:.6g} s, and the limit is {}",
                    origin, duration, steps, dt, max_steps));
  }
  return static_cast<std::int64_t>(steps);
}

}  // namespace starsem::io
