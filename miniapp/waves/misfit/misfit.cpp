#include "miniapp/waves/misfit/misfit.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numbers>
#include <numeric>
#include <sstream>

#include "miniapp/waves/survey/hydrophone.hpp"
#include "starsem/error.hpp"

namespace starsem::waves {
namespace {

using Series = std::vector<double>;

}  // namespace

Series component_of(const Seismogram& seismogram, int component) {
  Series values(seismogram.size());
  std::ranges::transform(seismogram.samples(), values.begin(), [&](const auto& sample) {
    return component == pressure_component ? sample.pressure : sample.displacement[component];
  });
  return values;
}

double half_cosine(double x) {
  return x >= 1 ? 1 : (1 - std::cos(std::numbers::pi * std::max(x, 0.0))) / 2;
}

void require_within(const std::vector<WindowRule>& rules, const TimeAxis& axis) {
  const double end = axis.at(axis.steps - 1);
  for (const WindowRule& rule : rules) {
    if (std::min(rule.window.last, end) - std::max(rule.window.first, axis.start) >= 2 * axis.dt)
      continue;
    throw InputError(
        fmt::format("{}: holds next to nothing of the run, which goes from {:.6g} to {:.6g} s; "
                    "change its range",
                    rule.place, axis.start, end));
  }
}

void refuse_idle_windows(const std::vector<WindowRule>& rules) {
  throw InputError(rules.at(0).place +
                   ": no window is for a trace that was found; check receiver and components");
}

std::vector<Window> windows_for(const std::vector<WindowRule>& rules, std::size_t receiver,
                                int component) {
  std::vector<Window> windows;
  for (const auto& [window, own, components, place] : rules) {
    const bool is_horizontal =
        component > pressure_component && components.contains(0) && components.contains(1);
    if (own.value_or(receiver) == receiver && (is_horizontal || components.contains(component)))
      windows.push_back(window);
  }
  return windows;
}

std::vector<Series> weights_of(const std::vector<Window>& windows, const TimeAxis& axis) {
  if (windows.empty()) return {Series(axis.steps, 1)};
  std::vector<Series> all;
  for (const auto& [first, last, taper] : windows) {
    Series& weights = all.emplace_back(axis.steps);
    const double ramp = taper * (last - first);
    for (std::int64_t n = 0; n < axis.steps; ++n) {
      const double inside = std::min(axis.at(n) - first, last - axis.at(n));
      if (inside >= 0) weights[n] = inside >= ramp ? 1 : half_cosine(inside / ramp);
    }
  }
  return all;
}

double total_misfit(const Survey& survey, const Measurement& measurement) {
  Series all(survey.shot.receivers.size());
  for (std::size_t r = 0; r < measurement.misfits.size(); ++r) {
    all[survey.receivers[r].index] = measurement.misfits[r];
  }
  all = survey.domain.engine.world().sum(all);
  return std::accumulate(all.begin(), all.end(), 0.0);
}

std::vector<std::string> lines_of_all(const runtime::World& world, const std::string& own) {
  std::vector<std::string> lines;
  for (const std::string& text : world.gather(own)) {
    std::istringstream stream(text);
    for (std::string line; std::getline(stream, line);) lines.push_back(line);
  }
  std::ranges::sort(lines);
  return lines;
}

/// A displacement's transpose is a force. The pressure is −κ θ − (c′: I/3) : ε, with θ filtered by
/// any attenuation, and each term's transpose is a moment. On an interface the fluid's nodes take
/// it.
std::vector<NodalSource> reversed_sources(const Survey& survey,
                                          const std::vector<Trace>& adjoint_sources, double dt) {
  const std::vector<std::optional<Hydrophone>> hydrophones = find_hydrophones(survey);
  std::vector<PointSource> sources;
  std::vector<NodalSource> in_fluid;
  for (const Trace& trace : adjoint_sources) {
    PointSource source{survey.receivers[trace.receiver].location,
                       {},
                       {},
                       {trace.values.rbegin(), trace.values.rend()}};
    const std::optional<Hydrophone>& hydrophone = hydrophones[trace.receiver];
    if (trace.component == pressure_component && hydrophone) {
      in_fluid.push_back(
          {source.location.block, Matter::fluid, hydrophone->nodes, {}, source.amplitudes});
      for (const double weight : hydrophone->weights)
        in_fluid.back().loads.push_back({weight, 0, 0});
      source.force = hydrophone->lift;
    } else if (trace.component == pressure_component) {
      const Medium medium = survey.domain.medium_at(source.location);
      if (medium.anisotropy)
        sources.push_back({source.location, {}, -1 * medium.anisotropic_bulk(), source.amplitudes});
      source.moment = isotropic(-medium.kappa);
      survey.domain.region.attenuation.filter(source.amplitudes, medium.loss.kappa, dt);
    } else {
      source.force[trace.component] = 1;
      source.force = mesh::in_space(survey.receiver(trace.receiver).axes, source.force);
    }
    sources.push_back(std::move(source));
  }
  std::vector<NodalSource> all = nodal_sources(survey.domain, std::move(sources), dt);
  std::ranges::move(in_fluid, std::back_inserter(all));
  return all;
}

}  // namespace starsem::waves
