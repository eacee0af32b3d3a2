#include "mesh/blocks/block.hpp"

#include <algorithm>
#include <atomic>
#include <numeric>
#include <utility>

#include "mesh/blocks/aligned_block.hpp"
#include "mesh/blocks/entities.hpp"
#include "mesh/geometry/gll.hpp"
#include "mesh/geometry/scramble.hpp"

namespace starsem::mesh {
namespace {

std::size_t cube_size(const Block& block) {
  return std::size_t{1} * block.degree * block.degree * block.degree;
}

/// Numbers a block's nodes entity by entity. An entity has consecutive slots, one for each of its
/// nodes, and a slot holds that node's number.
class Numbering {
 public:
  Numbering(const Mesh& mesh, std::span<const GlobalId> elements, Block& block)
      : block_(block), entities_(mesh, elements, block.degree) {
    block.node_count = entities_.node_count();
    block.families_at_node.resize(block.node_count);
    node_of_slot_.resize(block.node_count);
  }

  void add_family(std::size_t element, int kind) { mark(families_, element, family_bit(kind)); }
  /// Fills in the block's shared nodes, and gives them the last numbers.
  void number_shared_nodes(const Mesh& mesh, int blocks, const Classifier& classify);
  bool touches_shared_node(std::size_t element) const {
    return std::ranges::any_of(entities_.of(element), [&](Index i) { return is_numbered(i); });
  }
  /// `order` gives the place in the mesh's list of each of the block's elements.
  void number_points(std::span<const LocalId> order);

 private:
  using Index = Entities::Index;
  static constexpr LocalId unnumbered = -1;
  /// An element takes the numbers from `first` on for the entities whose bits are set.
  struct Claim {
    LocalId element;
    std::uint32_t entities;
    LocalId first;
  };

  static std::uint8_t family_bit(int kind) { return 1 << kind / kinds_per_family; }
  bool is_numbered(Index entity) const { return first_slot_[entity] != unnumbered; }
  /// Sets a bit for all entities of an element. Several threads may do so at once.
  void mark(RawVector<std::uint8_t>& marks, std::size_t element, std::uint8_t bit) const {
    for (const Index entity : entities_.of(element)) {
      const std::atomic_ref own(marks[entity]);
      if ((own.load(std::memory_order_relaxed) & bit) == 0) own |= bit;
    }
  }
  RawVector<Claim> claim_private_nodes(std::span<const LocalId> order);

  Block& block_;
  Entities entities_;
  std::array<int, Entities::per_element> nodes_of_ = nodes_of_entities(block_.degree);
  RawVector<LocalId> first_slot_ = filled(entities_.limit(), unnumbered);
  RawVector<std::uint8_t> families_ = filled<std::uint8_t>(entities_.limit(), 0);
  RawVector<LocalId> node_of_slot_;
};

void Numbering::number_shared_nodes(const Mesh& mesh, int blocks, const Classifier& classify) {
  struct Shared {
    std::uint64_t holders;
    GlobalId id;
    Index index;
    int nodes;
    std::vector<int> neighbours{};
  };
  const auto hash_of = [](int id) { return scramble(id + 1); };
  std::vector<Shared> shared;
  auto next = static_cast<LocalId>(block_.node_count);
  for (const Ghost& ghost : mesh.ghosts_of(block_.id, blocks)) {
    const int kind = classify ? classify(mesh.element(ghost.element)) : 0;
    const Topology topology = mesh.topology(ghost.element);
    for (std::size_t k = 0; k < Entities::per_element; ++k) {
      const std::optional<Index> index = entities_.find(topology.entities[k]);
      if (!index || nodes_of_[k] == 0) continue;
      if (!is_numbered(*index)) {  // Until they are sorted, it has its place in the list instead.
        first_slot_[*index] = static_cast<LocalId>(shared.size());
        shared.push_back({hash_of(block_.id), topology.entities[k], *index, nodes_of_[k]});
        next -= nodes_of_[k];
      }
      families_[*index] |= family_bit(kind);
      Shared& own = shared[first_slot_[*index]];
      if (std::ranges::count(own.neighbours, ghost.block) > 0) continue;
      own.neighbours.push_back(ghost.block);
      own.holders += hash_of(ghost.block);
    }
  }
  std::ranges::sort(shared, {}, [](const Shared& own) { return std::pair(own.holders, own.id); });
  for (const Shared& own : shared) {
    first_slot_[own.index] = next;
    for (int offset = 0; offset < own.nodes; ++offset, ++next) {
      for (const int neighbour : own.neighbours)
        block_.shared_with[neighbour].push_back(static_cast<LocalId>(block_.shared_ids.size()));
      block_.shared_ids.push_back({own.holders, global_node_id(own.id, offset)});
      node_of_slot_[next] = next;
      block_.families_at_node[next] = families_[own.index];
    }
  }
}

/// Each element first claims only the points off its low faces; where elements are oriented alike,
/// each so gets one cube of nodes. Whole cubes come first, so that they begin at a cache line. The
/// seam between rim and core comes last, so that neither drags the other's cubes into a cache.
RawVector<Numbering::Claim> Numbering::claim_private_nodes(std::span<const LocalId> order) {
  enum Part : std::uint8_t { rim = 1, core = 2, seam = rim | core };
  auto part = filled<std::uint8_t>(block_.rim_size > 0 ? entities_.limit() : 0, 0);
  for_each_in_parallel(part.empty() ? 0 : order.size(), [&](std::size_t e) {
    mark(part, order[e], e < block_.rim_size ? rim : core);
  });
  RawVector<Claim> claims;
  claims.reserve(2 * order.size());
  LocalId next = 0;
  // It takes nothing unless it gets `least` nodes.
  const auto claim = [&](LocalId element, std::span<const int> wanted, std::size_t least) {
    const auto own = entities_.of(element);
    const bool takes_seam = part.empty() || wanted.size() == own.size();
    const auto is_free = [&](int k) {
      return !is_numbered(own[k]) && (takes_seam || part[own[k]] != seam);
    };
    std::size_t free = 0;
    for (const int k : wanted) free += is_free(k) ? nodes_of_[k] : 0;
    if (free < least) return false;
    claims.push_back({element, 0, next});
    for (const int k : wanted) {
      if (!is_free(k)) continue;  // Across a periodic axis an element may meet itself.
      claims.back().entities |= 1U << k;
      first_slot_[own[k]] = std::exchange(next, next + nodes_of_[k]);
    }
    return true;
  };
  constexpr std::array cube{13, 14, 16, 17, 22, 23, 25, 26};
  std::array<int, Entities::per_element> all{};
  std::iota(all.begin(), all.end(), 0);
  std::vector<LocalId> without_whole_cube;
  for (const LocalId e : order) {
    if (!claim(e, cube, cube_size(block_))) without_whole_cube.push_back(e);
  }
  for (const LocalId e : without_whole_cube) claim(e, cube, 1);
  const auto lacks_numbers = [&](std::size_t e) {
    return !std::ranges::all_of(entities_.of(order[e]), [&](Index i) { return is_numbered(i); });
  };
  const auto is_open =
      generated(order.size(), [&](std::size_t e) { return std::uint8_t{lacks_numbers(e)}; });
  for (std::size_t e = 0; e < order.size(); ++e) {
    if (is_open[e] != 0) claim(order[e], all, 1);
  }
  return claims;
}

/// The nodes of a claim are numbered in the order of the element's points.
void Numbering::number_points(std::span<const LocalId> order) {
  const RawVector<Claim> claims = claim_private_nodes(order);
  for_each_in_parallel(claims.size(), [&](std::size_t c) {
    auto [element, claimed, next] = claims[c];
    const auto own = entities_.of(element);
    std::uint8_t* families = block_.families_at_node.data();
    for (const auto [k, offset] : entities_.places_of(element)) {
      if ((claimed >> k & 1) == 0) continue;
      families[next] = families_[own[k]];
      node_of_slot_[first_slot_[own[k]] + offset] = next++;
    }
  });
  const std::size_t points = gll_basis(block_.degree).points_per_element();
  block_.node_of_point.resize(order.size() * points);
  for_each_in_parallel(order.size(), [&](std::size_t e) {
    const auto own = entities_.of(order[e]);
    LocalId* node = &block_.node_of_point[e * points];
    for (const auto [k, offset] : entities_.places_of(order[e]))
      *node++ = node_of_slot_[first_slot_[own[k]] + offset];
  });
}

/// Calls visit(first node, nodes, rank) for the whole cubes and the other nodes of a stretch. The
/// rank is twice the group, and one more for a node on its own.
template <class Visit>
void for_each_cube_or_node(std::span<const std::uint8_t> group_of_node, std::size_t first,
                           std::size_t end, std::size_t cube, const Visit& visit) {
  for (; first < end; first += cube) {
    const auto groups = group_of_node.subspan(first, std::min(cube, end - first));
    if (groups.size() == cube &&
        std::ranges::equal(groups.first(cube - 1), groups.last(cube - 1))) {
      visit(first, cube, 2 * groups[0]);
    } else {
      for (std::size_t i = 0; i < groups.size(); ++i) visit(first + i, 1, 2 * groups[i] + 1);
    }
  }
}

Block make_aligned_block(const Mesh& mesh, int degree, int id, int blocks,
                         const Classifier& classify, Rim rim) {
  const std::vector<GlobalId> ids = mesh.elements_of(id, blocks);
  Block block;
  block.id = id;
  block.degree = degree;
  Numbering numbering(mesh, ids, block);
  block.elements.resize(ids.size());
  const auto kinds = generated(ids.size(), [&](std::size_t e) {
    block.elements[e] = mesh.element(ids[e]);
    const std::uint8_t kind = classify ? classify(block.elements[e]) : 0;
    numbering.add_family(e, kind);
    return kind;
  });
  numbering.number_shared_nodes(mesh, blocks, classify);

  constexpr int all_sorts = 2 * (UINT8_MAX + 1);
  const auto ranks = generated(ids.size(), [&](std::size_t e) {
    const bool is_core =
        block.shared_ids.empty() || (rim == Rim::thin && !numbering.touches_shared_node(e));
    return (is_core ? all_sorts : 0) + 2 * kinds[e] + (block.elements[e].curve != nullptr ? 1 : 0);
  });
  std::vector<std::vector<LocalId>> of_rank(std::size_t{2} * all_sorts);
  for (std::size_t e = 0; e < ids.size(); ++e) of_rank[ranks[e]].push_back(static_cast<LocalId>(e));
  std::vector<LocalId> order;
  for (int rank = 0; rank < 2 * all_sorts; ++rank) {
    if (rank == all_sorts) block.rim_size = order.size();
    order.insert(order.end(), of_rank[rank].begin(), of_rank[rank].end());
    block.kinds.resize(order.size(), rank % all_sorts / 2);
  }
  if (!std::ranges::is_sorted(order))
    block.elements =
        generated(order.size(), [&](std::size_t e) { return block.elements[order[e]]; });
  numbering.number_points(order);
  return block;
}

}  // namespace

Block make_block(const Mesh& mesh, int degree, int id, int blocks, const Classifier& classify,
                 Rim rim) {
  if (mesh.is_aligned()) return make_aligned_block(mesh, degree, id, blocks, classify, rim);
  return make_aligned_block(AlignedBlock(mesh, id, blocks, classify), degree, id, blocks, classify,
                            rim);
}

NodeSubset select_nodes(const Block& block, std::span<const std::uint8_t> group_of_node,
                        int groups) {
  NodeSubset subset;
  subset.id = block.id;
  subset.of_node = filled(block.node_count, NodeSubset::absent);
  const std::size_t stretch = 1024 * cube_size(block);
  // For each stretch of nodes and each rank, first how many there are, and then the next number.
  std::vector next_of(block.first_shared() / stretch + 1,
                      std::vector<LocalId>(std::size_t{2} * groups));
  const auto walk = [&](const auto& visit) {
    const auto walk_stretch = [&](std::size_t s) {
      for_each_cube_or_node(
          group_of_node, s * stretch, std::min((s + 1) * stretch, block.first_shared()),
          cube_size(block), [&](std::size_t first, std::size_t size, int rank) {
            if (rank >= 2 * groups) return;
            visit(std::span(subset.of_node).subspan(first, size), next_of[s][rank]);
            next_of[s][rank] += static_cast<LocalId>(size);
          });
    };
    for_each_in_parallel(next_of.size(), walk_stretch, /*least_worth_a_thread=*/4);
  };
  walk([](std::span<LocalId> /*numbers*/, LocalId /*first*/) {});
  LocalId next = 0;
  for (int rank = 0; rank < 2 * groups; ++rank) {
    if (rank % 2 == 0) subset.first_of_group.push_back(next);
    for (std::vector<LocalId>& own : next_of) next += std::exchange(own[rank], next);
  }
  walk([](std::span<LocalId> numbers, LocalId first) {
    std::iota(numbers.begin(), numbers.end(), first);
  });
  const LocalId first_shared = next;
  for (std::size_t node = block.first_shared(); node < block.node_count; ++node) {
    if (group_of_node[node] >= groups) continue;
    subset.of_node[node] = next++;
    subset.shared_ids.push_back(block.shared_ids[node - block.first_shared()]);
  }
  subset.node_count = next;
  for (const auto& [neighbour, positions] : block.shared_with) {
    for (const LocalId i : positions) {
      const LocalId node = subset.of_node[block.first_shared() + i];
      if (node != NodeSubset::absent) subset.shared_with[neighbour].push_back(node - first_shared);
    }
  }
  return subset;
}

std::vector<std::uint8_t> owned_shared_nodes(const Nodes& block) {
  std::vector<std::uint8_t> owns(block.shared_ids.size(), 1);
  for (const auto& [neighbour, positions] : block.shared_with) {
    if (neighbour > block.id) break;
    for (const LocalId i : positions) owns[i] = 0;
  }
  return owns;
}

std::vector<Point> node_positions(const Block& block) {
  const Basis<double> basis = gll_basis(block.degree);
  std::vector<Point> positions(block.node_count);
  for (std::size_t e = 0; e < block.elements.size(); ++e) {
    const std::span<const LocalId> nodes = block.nodes_of(e);
    for_each_point(block.degree, [&](int point, int i, int j, int k) {
      positions[nodes[point]] =
          block.elements[e].position({basis.point[i], basis.point[j], basis.point[k]});
    });
  }
  return positions;
}

}  // namespace starsem::mesh
