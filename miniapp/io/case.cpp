#include "miniapp/io/case.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "miniapp/waves/stability.hpp"
#include "starsem/error.hpp"

namespace starsem::io {

waves::Model layered_model(std::vector<Material> materials) {
  std::ranges::reverse(materials);
  return [materials = std::move(materials)](const mesh::Element& element, const mesh::Point&) {
    const auto found = std::ranges::find_if(materials, [&](const Material& material) {
      return material.holds(element.shape.centre.z);
    });
    if (found == materials.end()) throw std::logic_error("an element has no material");
    return found->medium;
  };
}

waves::TimeAxis time_axis(const Case& input, double stability_limit) {
  const TimeSettings& time = input.time;
  const double safe_dt = waves::default_time_step(stability_limit);
  const double dt = time.dt.value_or(safe_dt);
  if (dt > stability_limit) {
    throw InputError(
        fmt::format("{}: {} s is unstable; the limit is {:.4g} s. Use {} or less, or leave dt out",
                    time.dt_place, dt, stability_limit, safe_dt));
  }
  return time_axis_at(input, dt);
}

waves::TimeAxis time_axis_at(const Case& input, double dt) {
  const TimeSettings& time = input.time;
  if (time.steps > 0) return {time.start, dt, time.steps};

  // A duration that is a multiple of dt but for rounding gets no extra step.
  const double steps = std::max(1.0, std::ceil(time.duration / dt * (1 - 1e-12)));
  if (steps > max_steps) {
    throw InputError(
        fmt::format("{}: time.duration: {} s takes {:.3g} steps of {} s, and the limit is {}",
                    input.problem.origin, time.duration, steps, dt, max_steps));
  }
  return {time.start, dt, static_cast<std::int64_t>(steps)};
}

}  // namespace starsem::io
