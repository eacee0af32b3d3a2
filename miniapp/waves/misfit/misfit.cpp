#include "miniapp/waves/misfit/misfit.hpp"

#include <algorithm>
#include <numbers>
#include <numeric>

#include "miniapp/waves/survey/hydrophone.hpp"

namespace starsem::waves {
namespace {

using Series = std::vector<double>;

/// A waveform misfit sums w (s − d)²/2 over time, and a linear one w d s. The adjoint source is the
/// derivative by s.
Misfit misfit_against(std::vector<Trace> data, bool is_linear) {
  return [is_linear, data = std::move(data)](const std::vector<Seismogram>& synthetic,
                                             const TimeAxis& axis) {
    Measurement result{Series(synthetic.size()), {}};
    for (const auto& [receiver, component, values, windows] : data) {
      const Series own = component_of(synthetic[receiver], component);
      Series source(values.size());
      for (const Series& weights : weights_of(windows, axis)) {
        double misfit = 0;
        for (std::size_t n = 0; n < values.size(); ++n) {
          const double slope = is_linear ? values[n] : own[n] - values[n];
          source[n] += weights[n] * slope;
          misfit += axis.dt * weights[n] * slope * (is_linear ? own[n] : slope / 2);
        }
        result.misfits[receiver] += misfit;
      }
      result.adjoint_sources.push_back({receiver, component, std::move(source)});
    }
    return result;
  };
}

}  // namespace

Series component_of(const Seismogram& seismogram, int component) {
  Series values(seismogram.size());
  std::ranges::transform(seismogram.samples(), values.begin(), [&](const auto& sample) {
    return component == pressure_component ? sample.pressure : sample.displacement[component];
  });
  return values;
}

std::vector<Series> weights_of(const std::vector<Window>& windows, const TimeAxis& axis) {
  if (windows.empty()) return {Series(axis.steps, 1)};
  std::vector<Series> all;
  for (const auto& [first, last, taper] : windows) {
    Series& weights = all.emplace_back(axis.steps);
    const double ramp = taper * (last - first);
    for (std::int64_t n = 0; n < axis.steps; ++n) {
      const double inside = std::min(axis.at(n) - first, last - axis.at(n));
      if (inside >= 0)
        weights[n] = inside >= ramp ? 1 : (1 - std::cos(std::numbers::pi * inside / ramp)) / 2;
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

Misfit waveform_misfit(std::vector<Trace> observed) {
  return misfit_against(std::move(observed), /*is_linear=*/false);
}

Misfit linear_misfit(std::vector<Trace> adjoint_sources) {
  return misfit_against(std::move(adjoint_sources), /*is_linear=*/true);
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
