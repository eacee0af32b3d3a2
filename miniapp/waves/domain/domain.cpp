#include "miniapp/waves/domain/domain.hpp"

#include <algorithm>

#include "mesh/geometry/quadrature.hpp"
#include "miniapp/runtime/comm/dealing.hpp"
#include "miniapp/waves/domain/share_plan.hpp"
#include "starsem/error.hpp"

namespace starsem::waves {
namespace {

using mesh::GlobalId;

/// A policy that is to balance CPU workers needs more blocks than there are of them.
mesh::Dealing dealing_for(const runtime::Engine& engine, const Region& region) {
  auto [fewest, most] = block_limits(region, engine.ranks());
  if (engine.runtime.rehearsal()) fewest = std::max<GlobalId>(fewest, engine.ranks());
  if (fewest > most) throw InputError("--rehearse: each rank needs an element; take fewer");
  return runtime::deal_blocks(engine, static_cast<double>(region.mesh->element_count()), fewest,
                              most, engine.place_of(0).may_move && !engine.uses(Device::gpu));
}

/// The core is kept apart to cover the halos' journey, which between the blocks of a lone GPU takes
/// no time. But the order of the additions depends on it.
mesh::Rim rim_for(const runtime::Engine& engine) {
  const bool is_alone = engine.ranks() == 1 && engine.homes() == 1 && engine.uses(Device::gpu);
  return is_alone && !engine.selection.is_deterministic() ? mesh::Rim::whole : mesh::Rim::thin;
}

void add_groups(Domain& domain, std::size_t b) {
  const mesh::Block& block = domain.blocks[b];
  // The order of a GPU's additions depends on the groups.
  const bool cuts = domain.drops_host_copies && !domain.engine.selection.is_deterministic();
  const auto is_curved = [&](std::size_t e) {
    return domain.region.counts_as_curved(block.elements[e]);
  };
  for (std::size_t first = 0, end = 1; first < block.elements.size(); first = end++) {
    while (end < block.elements.size() && end != block.rim_size &&
           (!cuts || end - first < elements_on_host) && block.kinds[end] == block.kinds[first] &&
           is_curved(end) == is_curved(first))
      ++end;
    domain.groups.push_back({&rheology_of(block.kinds[first]), domain.groups.size(), b, first,
                             end - first, first < block.rim_size, is_curved(first),
                             pml_axes_of(block.kinds[first])});
  }
  domain.elements_before.push_back(domain.elements_before.back() + block.elements.size());
  std::vector<std::size_t>& outer = domain.outer_elements.emplace_back();
  for (std::size_t e = 0; e < block.elements.size(); ++e) {
    if (std::ranges::count(block.elements[e].boundary, mesh::no_boundary) < 6) outer.push_back(e);
  }
}

void add_sort(Domain& domain, std::uint8_t kind, bool is_curved) {
  const Rheology& rheology = rheology_of(kind);
  if (pml_axes_of(kind) != 0 && !rheology.has_pml)
    throw InputError(domain.region.origin + ": a material cannot be in a PML; keep it inside");
  domain.sorts.push_back({&rheology, 0, 0, 0, 0, false, is_curved, pml_axes_of(kind)});
  if (std::ranges::count(domain.rheologies, &rheology) == 0) domain.rheologies.push_back(&rheology);
}

void find_sorts(Domain& domain) {
  const auto index = [](int kind, bool is_curved) { return 2 * kind + (is_curved ? 1 : 0); };
  std::vector<std::int64_t> lacks(2 * matters.size() * mesh::kinds_per_family, 1);
  for (const Group& group : domain.groups)
    lacks[index(group.rheology->kind(group.pml_axes), group.is_curved)] = 0;
  lacks = domain.engine.world().min(lacks);
  for (int kind = 0; kind < std::ssize(lacks) / 2; ++kind) {
    for (const bool is_curved : {false, true}) {
      if (lacks[index(kind, is_curved)] == 0) add_sort(domain, kind, is_curved);
    }
  }
}

mesh::NodeSubset order_nodes(const Domain& domain, std::size_t b, Matter matter) {
  const mesh::Block& block = domain.blocks[b];
  const auto least_set = [&](std::size_t node) -> std::uint8_t {
    // A fluid loads a solid with its acceleration, and that load is not extrapolated.
    const bool is_coupled = domain.touches(b, node, Matter::solid) &&
                            domain.touches(b, node, Matter::fluid) &&
                            (matter == Matter::fluid || domain.region.scheme == Scheme::stormer3);
    return !domain.touches(b, node, matter) ? node_set::count
           : is_coupled                     ? node_set::tracked
                                            : node_set::plain;
  };
  auto set = mesh::generated(block.node_count, least_set, mesh::light_work);
  for (const Group& group : std::ranges::equal_range(domain.groups, b, {}, &Group::block)) {
    if (!group.is_in_pml() || group.matter() != matter) continue;
    for (std::size_t e = group.first; e < group.first + group.size; ++e) {
      for (const LocalId node : block.nodes_of(e)) set[node] = node_set::tracked;
    }
  }
  for (const Boundary& boundary : domain.region.boundaries) {
    const std::uint8_t least = boundary.damping        ? node_set::damped
                               : boundary.tracks_nodes ? node_set::tracked
                                                       : node_set::plain;
    for_each_face_point(domain, b, matter, one_of(boundary.faces), [&](const FacePoint& at) {
      std::uint8_t& own = set[block.nodes_of(at.element)[at.point]];
      own = std::max(own, least);
    });
  }
  return mesh::select_nodes(block, set, node_set::count);
}

}  // namespace

std::array<GlobalId, 2> block_limits(const Region& region, int ranks) {
  const GlobalId elements = region.mesh->element_count();
  // Blocks are not all alike, so their mean size keeps well below the limit.
  const int counted = std::max(mesh::gll_basis(region.degree).points_per_element(), 27);
  return {1 + elements / (mesh::max_block_points / 2 / counted),
          std::min(elements, ranks * runtime::max_blocks_per_rank)};
}

Domain::Domain(const runtime::Engine& where, Region what)
    : engine(where),
      region(std::move(what)),
      basis(mesh::gll_basis(region.degree)),
      dealing(dealing_for(engine, region)) {
  const int rank =
      engine.runtime.rehearsal() ? busiest_rank(*region.mesh, dealing) : engine.world().rank();
  engine.world().together([&] {
    for (int id = dealing.first_block(rank); id < dealing.first_block(rank + 1); ++id) {
      blocks.push_back(mesh::make_block(*region.mesh, region.degree, id, dealing.blocks,
                                        region.classifier(), rim_for(engine)));
      add_groups(*this, blocks.size() - 1);
    }
  });
  find_sorts(*this);
  for (const Matter matter : matters) {
    nodes[matter].resize(blocks.size(), {{}, {}, {0, 0, 0}});
    if (!has(matter)) continue;
    for (std::size_t b = 0; b < blocks.size(); ++b) {
      nodes[matter][b] = order_nodes(*this, b, matter);
      tile_groups[matter].push_back(group_of_tiles(*this, b, matter));
    }
    halo_plans[matter] = mesh::plan_halo(nodes[matter], dealing);
  }
}

Domain::Domain(const runtime::Engine& where, Region what, double elements)
    : engine(where),
      region(std::move(what)),
      basis(mesh::gll_basis(region.degree)),
      dealing{1, 1},
      blocks(1),
      outer_elements(1) {
  PerMatter<double> count{};
  PerMatter<double> plain{};
  for (const auto& [kind, share] : region.shares) {
    const Rheology& rheology = rheology_of(kind);
    for (const bool is_curved : {false, true}) {
      const double part = is_curved ? region.curved_share : 1 - region.curved_share;
      if (part <= 0) continue;
      add_sort(*this, kind, is_curved);
      groups.push_back({&rheology, groups.size(), 0, 0,
                        static_cast<std::size_t>(std::ceil(part * share * elements)), false,
                        is_curved, pml_axes_of(kind)});
    }
    // With the nodes on the surface of a block.
    const double own = share * elements * 1.05 * std::pow(region.degree, 3);
    count[rheology.matter] += own;
    if (pml_axes_of(kind) == 0) plain[rheology.matter] += own;
  }
  for (const Matter matter : matters) {
    const auto size = static_cast<std::size_t>(count[matter]);
    nodes[matter] = {{{0, size, {}, {}}, {}, {0, static_cast<std::size_t>(plain[matter]), size}}};
  }
}

bool Domain::has(Matter matter) const {
  return std::ranges::count(rheologies, matter, &Rheology::matter) > 0;
}

bool Domain::has(bool Rheology::* trait) const {
  return std::ranges::count(rheologies, true, trait) > 0;
}

const Group& Domain::group_of(std::size_t block, std::size_t element) const {
  const auto start = [](const Group& group) { return std::pair(group.block, group.first); };
  return *std::prev(std::ranges::upper_bound(groups, std::pair(block, element), {}, start));
}

std::vector<LocalId> Domain::nodes_of(std::size_t block, std::size_t element) const {
  const std::span<const LocalId> own = blocks[block].nodes_of(element);
  const auto& renumbered = nodes[matter_of(block, element)][block].of_node;
  std::vector<LocalId> in_matter(own.size());
  std::ranges::transform(own, in_matter.begin(), [&](LocalId node) { return renumbered[node]; });
  return in_matter;
}

std::size_t Domain::nodes_from(node_set::Index set, Matter matter, std::size_t block) const {
  if (set == node_set::damped && !region.damps()) return 0;
  return nodes[matter][block].node_count - nodes[matter][block].first_of_group[set];
}

std::vector<LocalId> contact_nodes(const Domain& domain, std::size_t b) {
  std::vector<LocalId> nodes;
  const std::size_t count = domain.has_both_matters() ? domain.blocks[b].node_count : 0;
  for (std::size_t node = 0; node < count; ++node) {
    if (domain.touches(b, node, Matter::solid) && domain.touches(b, node, Matter::fluid))
      nodes.push_back(static_cast<LocalId>(node));
  }
  return nodes;
}

mesh::RawVector<FacePoint> face_points(const Domain& domain, std::size_t block, Matter matter,
                                       const std::function<bool(int)>& is_chosen) {
  const mesh::Block& own = domain.blocks[block];
  std::vector<std::pair<std::size_t, int>> faces;
  for (const std::size_t e : domain.outer_elements[block]) {
    for (int face = 0; face < 6 && domain.matter_of(block, e) == matter; ++face) {
      const int boundary = own.elements[e].boundary[face];
      if (boundary != mesh::no_boundary && is_chosen(boundary)) faces.emplace_back(e, face);
    }
  }
  const auto& numbers = domain.nodes[matter][block].of_node;  // may be yet to come
  const std::size_t per_face = domain.basis.points_per_element() / domain.basis.size();
  mesh::RawVector<FacePoint> points(faces.size() * per_face);
  const auto add_face = [&](std::size_t f) {
    const std::size_t e = faces[f].first;
    const int face = faces[f].second;
    FacePoint* next = &points[f * per_face];
    mesh::for_each_face_point(
        domain.basis, own.elements[e], face, [&](int point, const Point& x, const Point& area) {
          *next++ = {e, face, point, numbers.empty() ? 0 : numbers[own.nodes_of(e)[point]],
                     x, area};
        });
  };
  mesh::for_each_in_parallel(faces.size(), add_face, /*least_worth_a_thread=*/256);
  return points;
}

void for_each_face_point(const Domain& domain, std::size_t block, Matter matter,
                         const std::function<bool(int)>& is_chosen,
                         const std::function<void(const FacePoint&)>& visit) {
  std::ranges::for_each(face_points(domain, block, matter, is_chosen), visit);
}

}  // namespace starsem::waves
