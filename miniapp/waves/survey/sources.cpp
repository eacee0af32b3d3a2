#include "miniapp/waves/survey/sources.hpp"

#include <algorithm>
#include <utility>

#include "miniapp/case/spectrum.hpp"
#include "miniapp/waves/model/integration.hpp"
#include "miniapp/waves/survey/injection.hpp"
#include "miniapp/waves/survey/loads.hpp"

namespace starsem::waves {
namespace {

PointSource point_source(const Survey& survey, const Site& site, const TimeAxis& axis) {
  const Source& source = survey.shot.sources[site.index];
  return {site.location, source.force, source.moment,
          source.amplitudes.empty() ? amplitudes_of(source.wavelet, axis) : source.amplitudes};
}

/// Makes the sources one at a time, because all their amplitudes in double may not fit.
using Maker = std::function<NodalSource(std::size_t)>;
/// Which of them are in each matter of each block.
using Members = std::map<std::pair<std::size_t, Matter>, std::vector<std::size_t>>;

template <class Real, class Own>
void add_group(Wavefield<Real>& field, const Own& own, const std::vector<std::size_t>& sources,
               std::size_t steps, const Maker& make) {
  const std::size_t count = sources.size();
  const Extent table = field.domain.list(own.block, steps * count);
  auto& amplitudes = field.fields.template declare<Real>("amplitudes", Role::constant, table);
  const View<Real> by_step = amplitudes.fill();
  NodalLoads<Real> on_node;
  on_node.reserve(count * field.domain.basis.points_per_element());
  for (std::size_t s = 0; s < count; ++s) {
    const NodalSource source = make(sources[s]);
    for (std::size_t n = 0; n < steps; ++n)
      by_step[n * count + s] = static_cast<Real>(source.amplitudes[n]);
    for (std::size_t a = 0; a < source.nodes.size(); ++a)
      on_node.push_back({source.nodes[a], {cast<Real>(source.loads[a]), static_cast<LocalId>(s)}});
  }
  // Most wavelets end long before the run does, and their kernel costs a small mesh a tenth.
  std::size_t sounding = by_step.size;
  while (sounding > 0 && by_step[sounding - 1] == 0) --sounding;
  const auto silent_from = static_cast<std::int64_t>((sounding + count - 1) / count);
  add_loads(field, own, std::move(on_node), {amplitudes, count, count, silent_from});
}

template <class Real>
void add_members(Wavefield<Real>& field, const Members& members, std::size_t steps,
                 const Maker& make) {
  field.for_each_unknown([&]<class Own>(const Own& own) {
    if (const auto found = members.find({own.block, Own::matter}); found != members.end())
      add_group(field, own, found->second, steps, make);
  });
}

}  // namespace

std::vector<PointSource> point_sources(const Survey& survey, const TimeAxis& axis) {
  std::vector<PointSource> sources;
  sources.reserve(survey.sources.size());
  for (const Site& site : survey.sources) sources.push_back(point_source(survey, site, axis));
  return sources;
}

/// Node a of a solid takes f φ_a + M ∇φ_a. In a fluid the moment M₀ I injects the volume M₀/κ, and
/// a force moves it by ∬f/ρ, so the node takes −M₀ φ_a/κ − ∬f·∇φ_a/ρ.
std::vector<NodalSource> nodal_sources(const Domain& domain, std::vector<PointSource> sources,
                                       double dt) {
  std::vector<NodalSource> all;
  for (auto& [location, force, moment, amplitudes] : sources) {
    NodalSource source{location.block,
                       domain.matter_at(location),
                       domain.nodes_of(location.block, location.element),
                       {},
                       std::move(amplitudes)};
    const Medium medium = domain.medium_at(location);
    for (const auto& [value, gradient] :
         mesh::shape_functions(domain.basis, domain.element_at(location), location.reference)) {
      source.loads.push_back(
          source.matter == Matter::solid
              ? value * force + moment * gradient
              : Point{-moment.xx * value / medium.kappa - dot(force, gradient) / medium.density, 0,
                      0});
    }
    if (source.matter == Matter::fluid && dot(force, force) > 0)
      integrate_twice(source.amplitudes, dt);
    all.push_back(std::move(source));
  }
  return all;
}

template <class Real>
double normalise(const Body<Real>& body, std::vector<NodalSource>& sources, double dt) {
  constexpr double impedance = 1e6;  // of water, roughly: what turns χ̈ into a velocity
  double velocity = 0;
  for (const NodalSource& source : sources) {
    double acceleration = 0;
    for (std::size_t a = 0; a < source.nodes.size(); ++a) {
      acceleration =
          std::max(acceleration, mesh::length(source.loads[a]) /
                                     body.mass[source.matter][source.block][source.nodes[a]]);
    }
    for (const double amplitude : source.amplitudes) {
      velocity = std::max(velocity, std::abs(amplitude) * acceleration *
                                        (source.matter == Matter::solid ? dt : 1 / impedance));
    }
  }
  velocity = body.domain.engine.world().max(velocity);
  const double scale = velocity > 0 ? std::exp2(-std::round(std::log2(velocity))) : 1;
  for (NodalSource& source : sources) {
    for (double& amplitude : source.amplitudes) amplitude *= scale;
  }
  return scale;
}

template <class Real>
void add_sources(Wavefield<Real>& field, const std::vector<NodalSource>& sources) {
  Members members;
  for (std::size_t s = 0; s < sources.size(); ++s)
    members[{sources[s].block, sources[s].matter}].push_back(s);
  add_members(field, members, sources.empty() ? 0 : sources[0].amplitudes.size(),
              [&](std::size_t s) { return sources[s]; });
}

template <class Real>
void add_sources(Wavefield<Real>& field, const Survey& survey, const TimeAxis& axis) {
  Members members;
  for (std::size_t s = 0; s < survey.sources.size(); ++s) {
    const mesh::Location& location = survey.sources[s].location;
    members[{location.block, field.domain.matter_at(location)}].push_back(s);
  }
  add_members(field, members, axis.steps, [&](std::size_t s) {
    return nodal_sources(field.domain, {point_source(survey, survey.sources[s], axis)}, axis.dt)[0];
  });
  if (survey.shot.plane_wave) inject(field, *survey.shot.plane_wave, axis);
}

template double normalise(const Body<float>&, std::vector<NodalSource>&, double);
template double normalise(const Body<double>&, std::vector<NodalSource>&, double);
template void add_sources(Wavefield<float>&, const std::vector<NodalSource>&);
template void add_sources(Wavefield<float>&, const Survey&, const TimeAxis&);
template void add_sources(Wavefield<double>&, const std::vector<NodalSource>&);
template void add_sources(Wavefield<double>&, const Survey&, const TimeAxis&);

}  // namespace starsem::waves
