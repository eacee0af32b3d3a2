#include "miniapp/waves/misfit.hpp"

#include <numeric>

namespace starsem::waves {

double total_misfit(const Subdomain& subdomain, const Measurement& measurement) {
  std::vector<double> all(subdomain.problem.receivers.size());
  for (std::size_t r = 0; r < measurement.misfits.size(); ++r) {
    all[subdomain.receivers[r].index] = measurement.misfits[r];
  }
  all = subdomain.engine.world().sum(all);
  return std::accumulate(all.begin(), all.end(), 0.0);
}

Misfit waveform_misfit(std::vector<Trace> observed) {
  return [observed = std::move(observed)](const std::vector<Seismogram>& synthetic,
                                          const TimeAxis& axis) {
    Measurement result{std::vector<double>(synthetic.size()), observed};
    for (auto& [receiver, component, values] : result.adjoint_sources) {
      for (std::size_t n = 0; n < values.size(); ++n) {
        values[n] = synthetic[receiver][n].displacement[component] - values[n];
        result.misfits[receiver] += 0.5 * axis.dt * values[n] * values[n];
      }
    }
    return result;
  };
}

Misfit linear_misfit(std::vector<Trace> adjoint_sources) {
  return [traces = std::move(adjoint_sources)](const std::vector<Seismogram>& synthetic,
                                               const TimeAxis& axis) {
    Measurement result{std::vector<double>(synthetic.size()), traces};
    for (const auto& [receiver, component, values] : traces) {
      for (std::size_t n = 0; n < values.size(); ++n) {
        result.misfits[receiver] +=
            axis.dt * values[n] * synthetic[receiver][n].displacement[component];
      }
    }
    return result;
  };
}

std::vector<PointSource> reversed_sources(const Subdomain& subdomain,
                                          const std::vector<Trace>& adjoint_sources, double scale) {
  std::vector<PointSource> sources;
  for (const auto& [receiver, component, values] : adjoint_sources) {
    PointSource source{
        subdomain.receivers[receiver].location, {}, {}, {values.rbegin(), values.rend()}};
    source.force[component] = 1;
    for (double& amplitude : source.amplitudes) amplitude *= scale;
    sources.push_back(std::move(source));
  }
  return sources;
}

}  // namespace starsem::waves
