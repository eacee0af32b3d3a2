#include "miniapp/waves/domain/levels/levels.hpp"

namespace starsem::waves {
namespace {

/// The nodes from one level on, numbered level by level.
mesh::NodeSubset nodes_from(const mesh::Block& block, std::span<const std::int16_t> level_of_node,
                            int level, int depth) {
  const int groups = depth + 1 - level;
  const auto group = [&](std::size_t node) {
    const int own = std::min<int>(level_of_node[node], depth);
    return static_cast<std::uint8_t>(own < level ? groups : own - level);
  };
  return mesh::select_nodes(block, mesh::generated(block.node_count, group, mesh::light_work),
                            groups);
}

}  // namespace

template <class Real>
Levels<Real>::Levels(const Domain& where, const Grading& how, OfElements<std::int16_t> of_elements)
    : domain(where), grading(how), level_of_element(std::move(of_elements)) {
  count_elements();
  // All ranks pick the same variants, though some lack a sort of element.
  for (const bool is_curved : {false, true}) {
    const auto pick = [&]<class Force>(std::type_identity<Force>, Matter matter, bool serves) {
      const bool is_needed =
          serves && depth[matter] > 0 && std::ranges::any_of(domain.sorts, [&](const Group& sort) {
            return sort.matter() == matter && sort.is_curved == is_curved;
          });
      const std::span workers(domain.engine.workers);
      return runtime::Codelet<Force>(domain.engine.selection,
                                     workers.first(is_needed ? workers.size() : 0),
                                     domain.region.degree, is_curved);
    };
    forces_.push_back(
        {pick(std::type_identity<ForceElastic<Real>>(), Matter::solid, true),
         pick(std::type_identity<ForceAcoustic<Real>>(), Matter::fluid, !is_curved),
         pick(std::type_identity<ForceCurvedFluid<Real>>(), Matter::fluid, is_curved)});
  }
  for (const Matter matter : matters) {
    if (depth[matter] == 0) continue;
    number_nodes(matter);
    for (std::size_t b = 0; b < domain.blocks.size(); ++b) add_runs(matter, b);
  }
  set_model();
}

template <class Real>
void Levels<Real>::count_elements() {
  constexpr std::size_t levels = finest_level + 1;
  std::vector<double> all(matters.size() * levels);
  for (std::size_t b = 0; b < domain.blocks.size(); ++b) {
    for (std::size_t e = 0; e < level_of_element[b].size(); ++e)
      ++all[static_cast<int>(domain.matter_of(b, e)) * levels + level_of_element[b][e]];
  }
  all = domain.engine.world().sum(all);
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (all[i] == 0) continue;
    depth[matters[i / levels]] = static_cast<int>(i % levels);
    counts.resize(std::max(counts.size(), i % levels + 1));
    counts[i % levels] += all[i];
  }
}

template <class Real>
void Levels<Real>::number_nodes(Matter matter) {
  const auto level_of_node = spread_to_nodes(domain, matter, level_of_element);
  for (std::size_t b = 0; b < domain.blocks.size(); ++b) {
    Part& part = parts[matter].emplace_back();
    part.numbers = nodes_from(domain.blocks[b], level_of_node[b], 1, depth[matter]);
    part.nodes.resize(part.numbers.node_count);
    part.level_of_node.resize(part.numbers.node_count);
    const auto note = [&](std::size_t node) {
      const LocalId own = part.numbers.of_node[node];
      if (own == mesh::NodeSubset::absent) return;
      part.nodes[own] = domain.nodes[matter][b].of_node[node];
      part.level_of_node[own] = std::min<int>(level_of_node[b][node], depth[matter]);
    };
    mesh::for_each_in_parallel(domain.blocks[b].node_count, note, mesh::light_work);
    part.nodes_on_worker = runtime::Array<LocalId>(part.nodes);
    part.owns_shared = runtime::Array<std::uint8_t>(mesh::owned_shared_nodes(part.numbers));
  }
  for (int level = 1; level <= depth[matter]; ++level) {
    std::vector<mesh::Nodes> sharing;
    std::vector<mesh::Gather> outboxes;
    for (std::size_t b = 0; b < domain.blocks.size(); ++b) {
      Part& part = parts[matter][b];
      const std::size_t first = part.numbers.first_shared();
      std::vector<LocalId> places;
      mesh::Gather& outbox = outboxes.emplace_back();
      for (std::size_t node = first; node < part.nodes.size(); ++node) {
        if (part.level_of_node[node] < level) continue;
        places.push_back(static_cast<LocalId>(node - first));
        outbox.terms.push_back({0, places.back()});
        outbox.first_term.push_back(static_cast<LocalId>(places.size()));
      }
      part.shared.emplace_back(places);
      sharing.push_back(places.empty()
                            ? mesh::Nodes{domain.blocks[b].id, 0, {}, {}}
                            : nodes_from(domain.blocks[b], level_of_node[b], level, depth[matter]));
    }
    halo_plans[matter].push_back(mesh::plan_halo(std::span(sharing), domain.dealing));
    halo_plans[matter].back().outboxes = std::move(outboxes);
  }
}

template <class Real>
void Levels<Real>::add_runs(Matter matter, std::size_t b) {
  std::map<std::pair<int, bool>, std::vector<LocalId>> sorted;
  for (const Group& group : std::ranges::equal_range(domain.groups, b, {}, &Group::block)) {
    for (std::size_t e = group.first; e < group.first + group.size; ++e) {
      for (int level = 1; level <= level_of_element[b][e] && group.matter() == matter; ++level)
        sorted[{level, group.is_curved}].push_back(static_cast<LocalId>(e));
    }
  }
  for (auto& [key, own] : sorted) parts[matter][b].runs.push_back({key.first, std::move(own)});
}

template <class Real>
template <class Force>
runtime::Codelet<Force> Levels<Real>::codelet_for(const Force& force) const {
  return std::get<runtime::Codelet<Force>>(forces_[force.elements.curved.empty() ? 0 : 1]);
}

template <class Real>
void Levels<Real>::set_model() {
  const std::size_t points = domain.basis.points_per_element();
  for (const Matter matter : matters) {
    for (std::size_t b = 0; b < parts[matter].size(); ++b) {
      Part& part = parts[matter][b];
      for (Run& run : part.runs) {
        Springs<Real> springs(domain, b, run.elements);
        mesh::for_each_in_parallel(run.elements.size(), [&](std::size_t e) {
          std::ranges::transform(domain.blocks[b].nodes_of(run.elements[e]),
                                 &springs.node_of_point[e * points],
                                 [&](LocalId node) { return part.numbers.of_node[node]; });
        });
        with_spring_force<Real>(matter, springs.elements(), view_of(springs.stiffness), {}, {}, 0,
                                [&](const auto& force) {
                                  run.preparation = codelet_for(force).prepare(
                                      force, domain.engine.devices_of(b));
                                });
        run.node_of_point = runtime::Array<LocalId>(springs.node_of_point);
        run.shape = runtime::Array<Hexahedron<Real>>(springs.shape);
        run.metrics = runtime::Array<Pair<Real>>(springs.metrics);
        run.stiffness = runtime::Array<Real>(springs.stiffness);
      }
    }
  }
}

template <class Real>
void Levels<Real>::push(Task& task, Matter matter, const Run& run, View<const Real> value,
                        View<Real> impulse, Real factor) const {
  with_spring_force(
      matter, elements(task, run), task.read(run.stiffness), value, impulse, factor,
      [&](const auto& force) { task.run(codelet_for(force), force, run.preparation); });
}

template class Levels<float>;
template class Levels<double>;

}  // namespace starsem::waves
