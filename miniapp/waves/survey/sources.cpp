#include "miniapp/waves/survey/sources.hpp"

#include <algorithm>
#include <utility>

#include "miniapp/waves/model/integration.hpp"
#include "miniapp/waves/model/spectrum.hpp"

namespace starsem::waves {
namespace {

PointSource point_source(const Domain& domain, const Site& site, const TimeAxis& axis) {
  const Source& source = domain.problem.sources[site.index];
  return {site.location, source.force, source.moment, amplitudes_of(source.wavelet, axis)};
}

}  // namespace

std::vector<PointSource> point_sources(const Domain& domain, const TimeAxis& axis) {
  std::vector<PointSource> sources;
  sources.reserve(domain.sources.size());
  for (const Site& site : domain.sources) sources.push_back(point_source(domain, site, axis));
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
      acceleration = std::max(acceleration,
                              mesh::length(source.loads[a]) /
                                  body.blocks()[source.block][source.matter].mass[source.nodes[a]]);
    }
    for (const double amplitude : source.amplitudes) {
      velocity = std::max(velocity, std::abs(amplitude) * acceleration *
                                        (source.matter == Matter::solid ? dt : 1 / impedance));
    }
  }
  velocity = body.engine().world().max(velocity);
  const double scale = velocity > 0 ? std::exp2(-std::round(std::log2(velocity))) : 1;
  for (NodalSource& source : sources) {
    for (double& amplitude : source.amplitudes) amplitude *= scale;
  }
  return scale;
}

template <class Real>
Sources<Real>::Sources(const Body<Real>& body, const std::vector<NodalSource>& sources)
    : body_(body) {
  Members members(body.blocks().size());
  for (std::size_t s = 0; s < sources.size(); ++s)
    members[sources[s].block][sources[s].matter].push_back(s);
  build(members, sources.empty() ? 0 : sources[0].amplitudes.size(),
        [&](std::size_t s) { return sources[s]; });
}

template <class Real>
Sources<Real>::Sources(const Body<Real>& body, const TimeAxis& axis) : body_(body) {
  const Domain& domain = body.domain();
  Members members(body.blocks().size());
  for (std::size_t s = 0; s < domain.sources.size(); ++s) {
    const mesh::Location& location = domain.sources[s].location;
    members[location.block][domain.matter_at(location)].push_back(s);
  }
  build(members, axis.steps, [&](std::size_t s) {
    return nodal_sources(domain, {point_source(domain, domain.sources[s], axis)}, axis.dt)[0];
  });
}

template <class Real>
void Sources<Real>::build(const Members& members, std::size_t steps, const Maker& make) {
  for (const auto& own : members) {
    blocks_.push_back(
        {group_by_node(own.solid, steps, make), group_by_node(own.fluid, steps, make)});
  }
}

template <class Real>
auto Sources<Real>::group_by_node(const std::vector<std::size_t>& sources, std::size_t steps,
                                  const Maker& make) -> Loads {
  if (sources.empty()) return {};
  std::vector<std::pair<LocalId, codelets::Load<Real>>> on_node;
  Array<Real> amplitudes(steps * sources.size(), [&](Real* table) {
    for (std::size_t s = 0; s < sources.size(); ++s) {
      const NodalSource source = make(sources[s]);
      for (std::size_t n = 0; n < steps; ++n)
        table[n * sources.size() + s] = static_cast<Real>(source.amplitudes[n]);
      on_node.reserve(sources.size() * source.nodes.size());
      for (std::size_t a = 0; a < source.nodes.size(); ++a)
        on_node.push_back(
            {source.nodes[a], {cast<Real>(source.loads[a]), static_cast<LocalId>(s)}});
    }
  });
  std::ranges::stable_sort(on_node, {}, [](const auto& load) { return load.first; });

  std::vector<LocalId> nodes;
  std::vector<LocalId> first_load;
  Array<codelets::Load<Real>> loads(on_node.size(), [&](codelets::Load<Real>* table) {
    for (std::size_t l = 0; l < on_node.size(); ++l) {
      table[l] = on_node[l].second;
      if (l > 0 && on_node[l].first == nodes.back()) continue;
      nodes.push_back(on_node[l].first);
      first_load.push_back(static_cast<LocalId>(l));
    }
  });
  first_load.push_back(static_cast<LocalId>(on_node.size()));
  return {sources.size(), Array<LocalId>(nodes), Array<LocalId>(first_load), std::move(loads),
          std::move(amplitudes)};
}

template <class Real>
void Sources<Real>::add(Task& task, std::size_t block, Matter matter, std::int64_t step,
                        View<Real> impulse, Real dt) const {
  const Loads& own = blocks_[block][matter];
  if (own.sources == 0) return;
  task.run(body_.codelets().add_sources,
           {.nodes = task.read(own.nodes),
            .first_load = task.read(own.first_load),
            .loads = task.read(own.loads),
            .amplitudes = task.read(own.amplitudes).slice(step * own.sources, own.sources),
            .layout = layouts[matter],
            .impulse = impulse,
            .dt = dt});
}

template double normalise(const Body<float>&, std::vector<NodalSource>&, double);
template double normalise(const Body<double>&, std::vector<NodalSource>&, double);
template class Sources<float>;
template class Sources<double>;

}  // namespace starsem::waves
