#include "miniapp/waves/subdomain.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "mesh/quadrature.hpp"
#include "starsem/error.hpp"

namespace starsem::waves {
namespace {

using mesh::GlobalId;

constexpr int max_blocks_per_rank = 4096;

/// One block per worker, or two if a policy is to balance them, unless that makes them too small to
/// pay for their tasks.
int count_blocks(const runtime::Engine& engine, GlobalId elements, int points_per_element) {
  constexpr GlobalId least_worth_a_worker = 64;
  const GlobalId ranks = engine.world().size();
  const std::size_t wanted = engine.workers.size() * (engine.place_of(0).may_move ? 2 : 1);
  const auto workers = static_cast<GlobalId>(engine.world().max(static_cast<double>(wanted)));
  // Blocks are not all alike, so their mean size keeps well below the limit.
  const GlobalId fewest = 1 + elements / (mesh::max_block_points / 2 / points_per_element);
  const GlobalId most = std::min(elements, ranks * max_blocks_per_rank);
  if (!engine.blocks) {
    const GlobalId per_rank =
        std::clamp<GlobalId>(elements / ranks / least_worth_a_worker, 1, workers);
    return static_cast<int>(
        std::min(most, ranks * std::max(per_rank, (fewest + ranks - 1) / ranks)));
  }
  if (*engine.blocks < fewest || *engine.blocks > most) {
    throw InputError(fmt::format("--blocks {}: this mesh on these ranks takes from {} to {} blocks",
                                 *engine.blocks, fewest, most));
  }
  return *engine.blocks;
}

std::string outside_message(const Problem& problem, const std::vector<std::string>& lost) {
  const auto [low, high] = problem.mesh->bounds();
  return fmt::format(
      "{}: outside the mesh: {}. Move them to within x {} to {}, y {} to {}, z {} to {} (z is up)",
      problem.origin, fmt::join(lost, "; "), low.x, high.x, low.y, high.y, low.z, high.z);
}

/// Gives each point to the element with the lowest id that holds it, whichever rank has that.
void place_points(Subdomain& subdomain) {
  const Problem& problem = subdomain.problem;
  std::vector<Point> points;
  points.reserve(problem.sources.size() + problem.receivers.size());
  for (const Source& source : problem.sources) points.push_back(source.position);
  for (const Receiver& receiver : problem.receivers) points.push_back(receiver.position);

  constexpr GlobalId nowhere = std::numeric_limits<GlobalId>::max();
  const auto found = mesh::locate(subdomain.blocks, points);
  std::vector<GlobalId> holder(points.size());
  std::ranges::transform(found, holder.begin(),
                         [](const auto& place) { return place ? place->element_id : nowhere; });
  holder = subdomain.engine.world().min(holder);

  std::vector<std::string> lost;
  for (std::size_t p = 0; p < points.size(); ++p) {
    const bool is_source = p < problem.sources.size();
    const std::size_t index = is_source ? p : p - problem.sources.size();
    if (holder[p] == nowhere) {
      lost.push_back(fmt::format("{} at ({}, {}, {})",
                                 is_source ? fmt::format("source[{}]", index)
                                           : "receiver " + problem.receivers[index].name,
                                 points[p].x, points[p].y, points[p].z));
    } else if (const auto& place = found[p]; place && place->element_id == holder[p]) {
      (is_source ? subdomain.sources : subdomain.receivers).push_back({index, *place});
    }
  }
  if (!lost.empty()) throw InputError(outside_message(problem, lost));
}

NodeRanges order_nodes(Subdomain& subdomain, std::size_t b) {
  enum Group : std::uint8_t { plain, recorded, absorbing, groups };
  mesh::Block& block = subdomain.blocks[b];
  std::vector<std::uint8_t> group(block.node_count, plain);
  for (const Site& receiver : subdomain.receivers) {
    if (receiver.location.block != b) continue;
    for (const LocalId node : block.nodes_of(receiver.location.element)) group[node] = recorded;
  }
  for (std::size_t e = 0; e < block.elements.size(); ++e) {
    for_each_absorbing_point(subdomain, block.elements[e],
                             [&](int point, const Point& /*position*/, const Point& /*area*/) {
                               group[block.nodes_of(e)[point]] = absorbing;
                             });
  }
  const std::vector<std::size_t> first = mesh::group_nodes(block, group, groups);
  return {first[recorded], first[absorbing]};
}

}  // namespace

Subdomain::Subdomain(const runtime::Engine& where, Problem what)
    : engine(where),
      problem(std::move(what)),
      basis(mesh::gll_basis(problem.degree)),
      dealing{count_blocks(engine, problem.mesh->element_count(), basis.points_per_element()),
              engine.world().size()} {
  const int rank = engine.world().rank();
  engine.world().together([&] {
    for (int id = dealing.first_block(rank); id < dealing.first_block(rank + 1); ++id) {
      blocks.push_back(mesh::make_block(*problem.mesh, problem.degree, id, dealing.blocks));
    }
  });
  place_points(*this);
  for (std::size_t b = 0; b < blocks.size(); ++b) node_ranges.push_back(order_nodes(*this, b));
  halo_plan = mesh::plan_halo(blocks, dealing);
}

void for_each_absorbing_point(const Subdomain& subdomain, const mesh::Element& element,
                              const std::function<void(int, const Point&, const Point&)>& visit) {
  for (int face = 0; face < 6; ++face) {
    if (subdomain.problem.absorbing.contains(element.boundary[face])) {
      mesh::for_each_face_point(subdomain.basis, element.shape, face, visit);
    }
  }
}

}  // namespace starsem::waves
