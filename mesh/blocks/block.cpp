#include "mesh/blocks/block.hpp"

#include <algorithm>
#include <tuple>
#include <unordered_map>
#include <utility>

#include "mesh/blocks/node_ids.hpp"
#include "mesh/geometry/gll.hpp"
#include "mesh/geometry/scramble.hpp"

namespace starsem::mesh {
namespace {

constexpr LocalId unnumbered = -1;

/// The vertices, edges, faces and cells of a block. Each has a slot for every one of its nodes.
class Entities {
 public:
  explicit Entities(int degree) : degree_(degree) {}

  /// Appends the slot of each point of an element.
  void add(const Topology& topology, std::vector<LocalId>& slots) {
    std::vector<Place>& places = places_[topology.labels];
    if (places.empty()) places = places_of_points(topology.labels, degree_);
    std::array<LocalId, 27> first{};
    for (int e = 0; e < 27; ++e) {
      const auto [entry, is_new] = first_slot_.try_emplace(topology.entities[e], slot_count_);
      if (is_new) slot_count_ += nodes_of_entity(e, degree_);
      first[e] = entry->second;
    }
    for (const Place& place : places) slots.push_back(first[place.entity] + place.offset);
  }

  /// Calls visit(slot, mesh-wide id) for the block's nodes that an outside element has too.
  template <class Visit>
  void for_common_nodes(const Topology& outside, const Visit& visit) const {
    for (int e = 0; e < 27; ++e) {
      const auto entry = first_slot_.find(outside.entities[e]);
      if (entry == first_slot_.end()) continue;
      for (int offset = 0; offset < nodes_of_entity(e, degree_); ++offset) {
        visit(entry->second + offset, global_node_id(entry->first, offset));
      }
    }
  }

  LocalId slot_count() const { return slot_count_; }

 private:
  int degree_;
  std::unordered_map<GlobalId, LocalId> first_slot_;
  LocalId slot_count_ = 0;
  std::map<std::array<GlobalId, 8>, std::vector<Place>> places_;  ///< by the labels
};

template <class T>
void sort_unique(std::vector<T>& values) {
  std::ranges::sort(values);
  values.erase(std::unique(values.begin(), values.end()), values.end());
}

/// What is known of each slot of a block.
struct Slots {
  std::vector<LocalId> node;
  std::vector<std::uint8_t> families;
};

/// Fills in the block's shared nodes, and gives them the last numbers.
void number_shared_nodes(const Mesh& mesh, int blocks, const Entities& entities,
                         const Classifier& classify, Block& block, Slots& slots) {
  const auto hash_of = [](int id) { return scramble(id + 1); };
  std::unordered_map<LocalId, SharedId> id_of_slot;
  for (const Ghost& ghost : mesh.ghosts_of(block.id, blocks)) {
    const int kind = classify ? classify(mesh.element(ghost.element)) : 0;
    entities.for_common_nodes(mesh.topology(ghost.element), [&](LocalId slot, GlobalId id) {
      id_of_slot[slot] = {hash_of(block.id), id};
      block.shared_with[ghost.block].push_back(slot);
      slots.families[slot] |= 1 << kind / kinds_per_family;
    });
  }
  for (auto& [neighbour, common] : block.shared_with) {
    sort_unique(common);
    for (const LocalId slot : common) id_of_slot[slot].holders += hash_of(neighbour);
  }
  std::map<SharedId, LocalId> shared;
  for (const auto& [slot, id] : id_of_slot) shared.emplace(id, slot);
  const auto first_shared = static_cast<LocalId>(block.node_count - shared.size());
  for (const auto& [id, slot] : shared) {
    slots.node[slot] = first_shared + static_cast<LocalId>(block.shared_ids.size());
    block.shared_ids.push_back(id);
  }
  for (auto& [neighbour, positions] : block.shared_with) {
    for (LocalId& slot : positions) slot = slots.node[slot] - first_shared;
    std::ranges::sort(positions);
  }
}

std::size_t cube_size(const Block& block) {
  return std::size_t{1} * block.degree * block.degree * block.degree;
}

/// Numbers the other nodes element by element. Each element first claims only the points off its
/// low faces; where elements are oriented alike, each so gets one cube of nodes. Whole cubes come
/// first, so that they begin at a cache line. The seam between rim and core comes last, so that
/// neither drags the other's cubes into a cache.
void number_private_nodes(const Block& block, std::vector<LocalId>& node_of_slot) {
  enum Part : std::uint8_t { rim = 1, core = 2, seam = rim | core };
  std::vector<std::uint8_t> part(block.node_count);
  for (std::size_t e = 0; e < block.elements.size() && block.rim_size > 0; ++e) {
    for (const LocalId slot : block.nodes_of(e)) part[slot] |= e < block.rim_size ? rim : core;
  }
  enum class Claim : std::uint8_t { whole_cube, cube, all };
  LocalId next = 0;
  std::vector<LocalId> claimed;
  for (const Claim claim : {Claim::whole_cube, Claim::cube, Claim::all}) {
    for (std::size_t element = 0; element < block.elements.size(); ++element) {
      const std::span<const LocalId> slots = block.nodes_of(element);
      claimed.clear();
      for_each_point(block.degree, [&](int point, int i, int j, int k) {
        const LocalId slot = slots[point];
        if (claim != Claim::all && (std::min({i, j, k}) == 0 || part[slot] == seam)) return;
        if (node_of_slot[slot] == unnumbered) claimed.push_back(slot);
      });
      if (claim == Claim::whole_cube && claimed.size() < cube_size(block)) continue;
      for (const LocalId slot : claimed) {
        // Across a periodic axis an element may meet itself.
        if (node_of_slot[slot] == unnumbered) node_of_slot[slot] = next++;
      }
    }
  }
}

}  // namespace

Block make_block(const Mesh& mesh, int degree, int id, int blocks, const Classifier& classify,
                 Rim rim) {
  const std::vector<GlobalId> ids = mesh.elements_of(id, blocks);
  const std::size_t points = gll_basis(degree).points_per_element();
  Entities entities(degree);
  std::vector<LocalId> slot_of_point;
  slot_of_point.reserve(ids.size() * points);
  for (const GlobalId element : ids) entities.add(mesh.topology(element), slot_of_point);
  const auto slots_of = [&](std::size_t e) {
    return std::span(slot_of_point).subspan(e * points, points);
  };

  Block block;
  block.id = id;
  block.degree = degree;
  block.node_count = entities.slot_count();
  Slots slots{std::vector(block.node_count, unnumbered),
              std::vector<std::uint8_t>(block.node_count)};
  number_shared_nodes(mesh, blocks, entities, classify, block, slots);

  std::vector<Element> elements;
  std::vector<std::tuple<bool, std::uint8_t, std::size_t>> order;  // is in the core, kind, position
  elements.reserve(ids.size());
  for (std::size_t e = 0; e < ids.size(); ++e) {
    elements.push_back(mesh.element(ids[e]));
    const std::uint8_t kind = classify ? classify(elements[e]) : 0;
    bool is_core = rim == Rim::thin || block.shared_ids.empty();
    for (const LocalId slot : slots_of(e)) {
      slots.families[slot] |= 1 << kind / kinds_per_family;
      is_core = is_core && slots.node[slot] == unnumbered;
    }
    order.emplace_back(is_core, kind, e);
    block.rim_size += is_core ? 0 : 1;
  }
  std::ranges::sort(order);
  block.elements.reserve(ids.size());
  block.node_of_point.reserve(slot_of_point.size());
  for (const auto& [is_core, kind, e] : order) {
    block.elements.push_back(elements[e]);
    block.kinds.push_back(kind);
    block.node_of_point.insert(block.node_of_point.end(), slots_of(e).begin(), slots_of(e).end());
  }

  number_private_nodes(block, slots.node);
  for (LocalId& slot : block.node_of_point) slot = slots.node[slot];
  block.families_at_node.resize(block.node_count);
  for (std::size_t slot = 0; slot < block.node_count; ++slot) {
    block.families_at_node[slots.node[slot]] = slots.families[slot];
  }
  return block;
}

NodeSubset select_nodes(const Block& block, std::span<const std::uint8_t> group_of_node,
                        int groups) {
  NodeSubset subset;
  subset.id = block.id;
  subset.of_node.assign(block.node_count, NodeSubset::absent);
  LocalId next = 0;
  for (int group = 0; group < groups; ++group) {
    subset.first_of_group.push_back(next);
    for (const std::size_t size : {cube_size(block), std::size_t{1}}) {
      for (std::size_t first = 0; first + size <= block.first_shared(); first += size) {
        const std::span<LocalId> numbers = std::span(subset.of_node).subspan(first, size);
        if (numbers.front() != NodeSubset::absent ||
            std::cmp_less(std::ranges::count(group_of_node.subspan(first, size), group), size))
          continue;
        for (LocalId& number : numbers) number = next++;
      }
    }
  }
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
