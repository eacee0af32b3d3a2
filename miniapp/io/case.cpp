#include "miniapp/io/case.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace starsem::io {

waves::TimeAxis time_axis(const Case& input, double dt) {
  const TimeSettings& time = input.time;
  std::int64_t steps = time.steps;
  if (steps == 0) {
    // An odd number of lags has one at 0.
    steps = steps_within(time.duration, dt, input.problem.origin) | (input.is_of_noise() ? 1 : 0);
  }
  return {input.is_of_noise() ? -dt * static_cast<double>(steps - 1) / 2 : time.start, dt, steps};
}

std::vector<std::string> time_warnings(const Case& input, const waves::TimeAxis& axis) {
  const waves::Problem& problem = input.problem;
  std::vector<std::string> warnings;
  const auto frequency_of = [](const waves::Source& source) {
    return waves::highest_frequency(source.wavelet);
  };
  const waves::Source& sharpest = *std::ranges::max_element(problem.sources, {}, frequency_of);
  if (frequency_of(sharpest) > input.resolved_frequency) {
    warnings.push_back(fmt::format(
        "{}: {} reaches {:.3g} Hz, but the mesh resolves only {:.3g} Hz. Filter the traces, "
        "lengthen the source, or refine the mesh.",
        problem.origin, sharpest.name, frequency_of(sharpest), input.resolved_frequency));
  }
  if (input.output.decimation > 1 &&
      2 * frequency_of(sharpest) * axis.dt * static_cast<double>(input.output.decimation) > 1) {
    warnings.push_back(fmt::format(
        "{}: output.decimation keeps too few samples for {:.3g} Hz, so the traces will alias.",
        problem.origin, frequency_of(sharpest)));
  }

  if (input.is_of_noise() && waves::onset(sharpest.wavelet) < axis.start) {
    warnings.push_back(
        fmt::format("{}: the lags reach {:.4g} s, which cuts the autocorrelation short. Add steps.",
                    problem.origin, -axis.start));
  }

  const double end = axis.at(axis.steps - 1);
  double arrival = problem.receivers.empty() ? end : HUGE_VAL;
  for (auto source = problem.sources.begin(); source != problem.sources.end() && arrival > end;
       ++source) {
    for (const waves::Receiver& receiver : problem.receivers) {
      const double peak = source->wavelet.type == waves::Wavelet::Type::file
                              ? waves::onset(source->wavelet)
                              : source->wavelet.delay;
      arrival = std::min(
          arrival, peak + mesh::length(receiver.position - source->position) / input.fastest_speed);
    }
  }
  if (arrival > end) {
    warnings.push_back(
        fmt::format("{}: the run ends at {:.4g} s, before the first arrival at any receiver, at "
                    "{:.4g} s or later. Add steps.",
                    problem.origin, end, arrival));
  }
  return warnings;
}

}  // namespace starsem::io
