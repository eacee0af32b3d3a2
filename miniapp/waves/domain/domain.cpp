#include "miniapp/waves/domain/domain.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <limits>

#include "mesh/geometry/quadrature.hpp"
#include "miniapp/runtime/comm/dealing.hpp"
#include "starsem/error.hpp"

namespace starsem::waves {
namespace {

using mesh::GlobalId;

/// A policy that is to balance the workers needs two blocks for each.
mesh::Dealing dealing_for(const runtime::Engine& engine, const Problem& problem) {
  const auto [fewest, most] = block_limits(problem, engine.world().size());
  return runtime::deal_blocks(engine, static_cast<double>(problem.mesh->element_count()), fewest,
                              most, engine.place_of(0).may_move ? 2 : 1);
}

/// The core is kept apart to cover the halos' journey, which between the blocks of a lone GPU takes
/// no time. But the order of the additions depends on it.
mesh::Rim rim_for(const runtime::Engine& engine) {
  const bool is_alone =
      engine.world().size() == 1 && engine.workers.size() == 1 && engine.uses(Device::gpu);
  return is_alone && !engine.selection.is_deterministic() ? mesh::Rim::whole : mesh::Rim::thin;
}

std::string describe_lost(const std::string& name, const Point& x, const mesh::Bounds& bounds) {
  const bool is_swapped = !bounds.holds(x) && bounds.holds({x.y, x.x, x.z});
  return fmt::format("{} at ({}, {}, {}){}", name, x.x, x.y, x.z,
                     is_swapped ? ", which is inside if x and y are swapped" : "");
}

std::string outside_message(const Problem& problem, const std::vector<std::string>& lost) {
  const auto [low, high] = problem.mesh->bounds();
  return fmt::format(
      "{}: outside the mesh: {}. Move them to within x {} to {}, y {} to {}, z {} to {} (z is up)",
      problem.origin, fmt::join(lost, "; "), low.x, high.x, low.y, high.y, low.z, high.z);
}

/// Gives each point to the element of lowest precedence that holds it, whichever rank has that.
void place_points(Domain& domain) {
  const Problem& problem = domain.problem;
  std::vector<Point> points;
  points.reserve(problem.sources.size() + problem.receivers.size());
  for (const Source& source : problem.sources) points.push_back(source.position);
  for (const Receiver& receiver : problem.receivers) points.push_back(receiver.position);

  constexpr GlobalId nowhere = std::numeric_limits<GlobalId>::max();
  const auto found = mesh::locate(domain.blocks, points);
  std::vector<GlobalId> holder(points.size());
  std::ranges::transform(found, holder.begin(),
                         [](const auto& place) { return place ? place->precedence : nowhere; });
  holder = domain.engine.world().min(holder);

  std::vector<std::string> lost;
  for (std::size_t p = 0; p < points.size(); ++p) {
    const bool is_source = p < problem.sources.size();
    const std::size_t index = is_source ? p : p - problem.sources.size();
    if (holder[p] == nowhere) {
      lost.push_back(describe_lost(
          is_source ? problem.sources[index].name : "receiver " + problem.receivers[index].name,
          points[p], problem.mesh->bounds()));
    } else if (const auto& place = found[p]; place && place->precedence == holder[p]) {
      (is_source ? domain.sources : domain.receivers).push_back({index, *place});
    }
  }
  if (!lost.empty()) throw InputError(outside_message(problem, lost));
}

/// A fluid takes no shear.
void require_isotropic_moments(const Domain& domain) {
  for (const auto& [index, location] : domain.sources) {
    const Sym3<double>& moment = domain.problem.sources[index].moment;
    const Sym3<double> shear = moment + isotropic(-trace(moment) / 3);
    if (domain.matter_at(location) == Matter::solid ||
        dot(shear, shear) <= 1e-12 * dot(moment, moment))
      continue;
    throw InputError(fmt::format(
        "{}: {} is in a fluid, where a moment must be isotropic; give xx = yy = zz and no "
        "other part, or move it into a solid",
        domain.problem.origin, domain.problem.sources[index].name));
  }
}

/// They would miss the parts of the motion and the pressure that gravity and rotation add.
void keep_sites_out_of_fluids(const Domain& domain) {
  const Problem& problem = domain.problem;
  const auto require_solid = [&](const Site& site, const std::string& name) {
    if (domain.matter_at(site.location) == Matter::solid) return;
    throw InputError(fmt::format(
        "{}: {} is in a fluid, which under gravity or rotation can hold none; change its depth",
        problem.origin, name));
  };
  for (const Site& site : domain.sources) require_solid(site, problem.sources[site.index].name);
  for (const Site& site : domain.receivers)
    require_solid(site, "receiver " + problem.receivers[site.index].name);
}

Kinds kinds_in_mesh(const Domain& domain) {
  std::vector<std::int64_t> lacks(8, 1);
  for (const mesh::Block& block : domain.blocks) {
    for (const std::uint8_t kind : block.kinds) lacks[kind] = 0;
  }
  lacks = domain.engine.world().min(lacks);
  Kinds kinds;
  for (std::size_t kind = 0; kind < lacks.size(); ++kind)
    kinds.bits |= (lacks[kind] == 0 ? 1U : 0U) << kind;
  return kinds;
}

mesh::NodeSubset order_nodes(const Domain& domain, std::size_t b, Matter matter) {
  const mesh::Block& block = domain.blocks[b];
  std::vector<std::uint8_t> group(block.node_count);
  for (std::size_t node = 0; node < group.size(); ++node) {
    const Kinds kinds{block.kinds_at_node[node]};
    const bool loads_solid = matter == Matter::fluid && kinds.has(Matter::solid);
    group[node] = !kinds.has(matter) ? node_group::count
                  : loads_solid      ? node_group::tracked
                                     : node_group::plain;
  }
  for (const auto& [index, location] : domain.receivers) {
    if (location.block != b || domain.matter_at(location) != matter) continue;
    for (const LocalId node : block.nodes_of(location.element)) group[node] = node_group::tracked;
  }
  const auto mark = [&](const std::set<int>& boundaries, node_group::Index index) {
    for (std::size_t e = 0; e < block.elements.size(); ++e) {
      if (matter_of(domain.kind_of(b, e)) != matter) continue;
      for_each_surface_point(domain, block.elements[e], one_of(boundaries),
                             [&](int point, const Point& /*position*/, const Point& /*area*/) {
                               group[block.nodes_of(e)[point]] = index;
                             });
    }
  };
  mark(domain.problem.ocean.boundaries, node_group::tracked);
  mark(domain.problem.absorbing, node_group::absorbing);
  return mesh::select_nodes(block, group, node_group::count);
}

}  // namespace

std::array<GlobalId, 2> block_limits(const Problem& problem, int ranks) {
  const GlobalId elements = problem.mesh->element_count();
  // Blocks are not all alike, so their mean size keeps well below the limit.
  return {1 + elements / (mesh::max_block_points / 2 /
                          mesh::gll_basis(problem.degree).points_per_element()),
          std::min(elements, ranks * runtime::max_blocks_per_rank)};
}

Domain::Domain(const runtime::Engine& where, Problem what)
    : engine(where),
      problem(std::move(what)),
      basis(mesh::gll_basis(problem.degree)),
      dealing(dealing_for(engine, problem)) {
  const int rank = engine.world().rank();
  engine.world().together([&] {
    for (int id = dealing.first_block(rank); id < dealing.first_block(rank + 1); ++id) {
      blocks.push_back(mesh::make_block(*problem.mesh, problem.degree, id, dealing.blocks,
                                        problem.classifier(), rim_for(engine)));
    }
  });
  kinds = kinds_in_mesh(*this);
  place_points(*this);
  engine.world().together([&] {
    if (problem.gravity || problem.rotation != 0) keep_sites_out_of_fluids(*this);
    require_isotropic_moments(*this);
  });
  for (const Matter matter : matters) {
    for (std::size_t b = 0; b < blocks.size(); ++b) {
      nodes[matter].push_back(kinds.has(matter) ? order_nodes(*this, b, matter)
                                                : mesh::NodeSubset{{}, {}, {0, 0, 0}});
    }
    if (kinds.has(matter)) halo_plans[matter] = mesh::plan_halo(nodes[matter], dealing);
  }
}

Medium Domain::medium_at(const mesh::Location& location) const {
  const mesh::Element& element = element_at(location);
  const Point& r = location.reference;
  return problem.model(element, element.position(r));
}

bool Domain::needs(Force force) const {
  for (int kind = 0; kind <= static_cast<int>(Kind::fluid); ++kind) {
    if (kinds.has(Kind(kind)) && problem.force_of(Kind(kind)) == force) return true;
  }
  return false;
}

std::vector<LocalId> Domain::nodes_of(std::size_t block, std::size_t element) const {
  const std::span<const LocalId> own = blocks[block].nodes_of(element);
  const std::vector<LocalId>& renumbered = nodes[matter_of(kind_of(block, element))][block].of_node;
  std::vector<LocalId> in_matter(own.size());
  std::ranges::transform(own, in_matter.begin(), [&](LocalId node) { return renumbered[node]; });
  return in_matter;
}

void for_each_surface_point(const Domain& domain, const mesh::Element& element,
                            const std::function<bool(int)>& is_chosen,
                            const std::function<void(int, const Point&, const Point&)>& visit) {
  for (int face = 0; face < 6; ++face) {
    if (is_chosen(element.boundary[face]))
      mesh::for_each_face_point(domain.basis, element, face, visit);
  }
}

}  // namespace starsem::waves
