#include "miniapp/waves/sources.hpp"

#include <map>

namespace starsem::waves {

std::vector<PointSource> point_sources(const Subdomain& subdomain, const TimeAxis& axis) {
  std::vector<PointSource> sources;
  for (const Site& site : subdomain.sources) {
    const Source& source = subdomain.problem.sources[site.index];
    sources.push_back({site.location, source.force, source.moment, sample(source.wavelet, axis)});
  }
  return sources;
}

template <class Real>
Sources<Real>::Sources(const Solid<Real>& solid, const std::vector<PointSource>& sources)
    : solid_(solid) {
  std::vector<std::vector<const PointSource*>> of_block(solid.blocks().size());
  for (const PointSource& source : sources) of_block[source.location.block].push_back(&source);
  for (const auto& in_block : of_block) blocks_.push_back(load_block(in_block));
}

/// F_a = f φ_a + M ∇φ_a at each node a of a source's element.
template <class Real>
auto Sources<Real>::load_block(const std::vector<const PointSource*>& sources) const -> BlockLoads {
  if (sources.empty()) return {};
  const Subdomain& subdomain = solid_.subdomain();
  const std::size_t steps = sources[0]->amplitudes.size();
  std::vector<Real> amplitudes(steps * sources.size());
  std::map<LocalId, std::vector<codelets::Load<Real>>> loads_of_node;
  for (std::size_t s = 0; s < sources.size(); ++s) {
    const auto& [location, force, moment, values] = *sources[s];
    for (std::size_t n = 0; n < steps; ++n) {
      amplitudes[n * sources.size() + s] = static_cast<Real>(values[n]);
    }
    const auto nodes = subdomain.blocks[location.block].nodes_of(location.element);
    const auto functions = mesh::shape_functions(
        subdomain.basis, subdomain.element_at(location).shape, location.reference);
    for (std::size_t a = 0; a < nodes.size(); ++a) {
      loads_of_node[nodes[a]].push_back(
          {cast<Real>(functions[a].value * force + moment * functions[a].gradient),
           static_cast<LocalId>(s)});
    }
  }

  std::vector<LocalId> nodes;
  std::vector<LocalId> first_load{0};
  std::vector<codelets::Load<Real>> loads;
  for (const auto& [node, node_loads] : loads_of_node) {
    nodes.push_back(node);
    loads.insert(loads.end(), node_loads.begin(), node_loads.end());
    first_load.push_back(static_cast<LocalId>(loads.size()));
  }
  return {sources.size(), Array<LocalId>(nodes), Array<LocalId>(first_load),
          Array<codelets::Load<Real>>(loads), Array<Real>(amplitudes)};
}

template <class Real>
void Sources<Real>::add(Task& task, std::size_t block, std::int64_t step,
                        View<Impulse<Real>> impulse, Real dt) const {
  const BlockLoads& own = blocks_[block];
  if (own.sources == 0) return;
  task.run(solid_.codelets().add_sources,
           {.nodes = task.read(own.nodes),
            .first_load = task.read(own.first_load),
            .loads = task.read(own.loads),
            .amplitudes = task.read(own.amplitudes).slice(step * own.sources, own.sources),
            .impulse = impulse,
            .dt = dt});
}

template class Sources<float>;
template class Sources<double>;

}  // namespace starsem::waves
