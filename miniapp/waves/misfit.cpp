#include "miniapp/waves/misfit.hpp"

namespace starsem::waves {

Misfit waveform_misfit(std::vector<Trace> observed) {
  return [observed = std::move(observed)](const std::vector<Seismogram>& synthetic,
                                          const TimeAxis& axis) {
    Measurement result{0, observed};
    for (auto& [receiver, component, values] : result.adjoint_sources) {
      for (std::size_t n = 0; n < values.size(); ++n) {
        values[n] = synthetic[receiver][n].displacement[component] - values[n];
        result.misfit += 0.5 * axis.dt * values[n] * values[n];
      }
    }
    return result;
  };
}

Misfit linear_misfit(std::vector<Trace> adjoint_sources) {
  return [traces = std::move(adjoint_sources)](const std::vector<Seismogram>& synthetic,
                                               const TimeAxis& axis) {
    Measurement result{0, traces};
    for (const auto& [receiver, component, values] : traces) {
      for (std::size_t n = 0; n < values.size(); ++n) {
        result.misfit += axis.dt * values[n] * synthetic[receiver][n].displacement[component];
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
