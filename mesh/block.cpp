#include "mesh/block.hpp"

#include <algorithm>
#include <numeric>
#include <unordered_map>

#include "mesh/gll.hpp"
#include "mesh/node_ids.hpp"

namespace starsem::mesh {
namespace {

constexpr LocalId unnumbered = -1;

/// The vertices, edges, faces and cells of a block. Each has a slot for every one of its nodes.
class Entities {
 public:
  explicit Entities(int degree) : degree_(degree) {}

  /// Appends the slot of each point of an element.
  void add(const Topology& topology, std::vector<LocalId>& slots) {
    if (places_.empty() || topology.labels != labels_) {
      labels_ = topology.labels;
      places_ = places_of_points(labels_, degree_);
    }
    std::array<LocalId, 27> first{};
    for (int e = 0; e < 27; ++e) {
      const auto [entry, is_new] = first_slot_.try_emplace(topology.entities[e], slot_count_);
      if (is_new) slot_count_ += nodes_of_entity(e, degree_);
      first[e] = entry->second;
    }
    for (const Place& place : places_) slots.push_back(first[place.entity] + place.offset);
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
  std::array<GlobalId, 8> labels_{};
  std::vector<Place> places_;
};

template <class T>
void sort_unique(std::vector<T>& values) {
  std::ranges::sort(values);
  values.erase(std::unique(values.begin(), values.end()), values.end());
}

/// Fills in the block's shared nodes, and gives them the last numbers.
void number_shared_nodes(const Mesh& mesh, int blocks, const Entities& entities, Block& block,
                         std::vector<LocalId>& node_of_slot) {
  std::vector<std::pair<GlobalId, LocalId>> shared;
  for (const Ghost& ghost : mesh.ghosts_of(block.id, blocks)) {
    entities.for_common_nodes(mesh.topology(ghost.element), [&](LocalId slot, GlobalId id) {
      shared.emplace_back(id, slot);
      block.shared_with[ghost.block].push_back(slot);
    });
  }
  sort_unique(shared);
  const auto first_shared = static_cast<LocalId>(block.node_count - shared.size());
  for (const auto& [id, slot] : shared) {
    node_of_slot[slot] = first_shared + static_cast<LocalId>(block.shared_ids.size());
    block.shared_ids.push_back(id);
  }
  for (auto& [neighbour, positions] : block.shared_with) {
    for (LocalId& slot : positions) slot = node_of_slot[slot] - first_shared;
    sort_unique(positions);
  }
}

/// Numbers the other nodes element by element. Each element first claims only the points off its
/// low faces; where elements are oriented alike, each so gets one aligned cube of nodes.
void number_private_nodes(const Block& block, std::vector<LocalId>& node_of_slot) {
  LocalId next = 0;
  for (const int lowest : {1, 0}) {
    for (std::size_t element = 0; element < block.elements.size(); ++element) {
      const std::span<const LocalId> slots = block.nodes_of(element);
      for_each_point(block.degree, [&](int point, int i, int j, int k) {
        LocalId& node = node_of_slot[slots[point]];
        if (node == unnumbered && std::min({i, j, k}) >= lowest) node = next++;
      });
    }
  }
}

}  // namespace

Block make_block(const Mesh& mesh, int degree, int id, int blocks) {
  const std::vector<GlobalId> ids = mesh.elements_of(id, blocks);
  const std::size_t points = gll_basis(degree).points_per_element();
  Entities entities(degree);
  std::vector<LocalId> slots;
  slots.reserve(ids.size() * points);
  for (const GlobalId element : ids) entities.add(mesh.topology(element), slots);
  const auto slots_of = [&](std::size_t e) { return std::span(slots).subspan(e * points, points); };

  Block block;
  block.id = id;
  block.degree = degree;
  block.node_count = entities.slot_count();
  std::vector<LocalId> node_of_slot(block.node_count, unnumbered);
  number_shared_nodes(mesh, blocks, entities, block, node_of_slot);

  std::vector<std::size_t> order(ids.size());
  std::iota(order.begin(), order.end(), 0);
  const auto core = std::ranges::stable_partition(order, [&](std::size_t e) {
    return std::ranges::any_of(slots_of(e),
                               [&](LocalId slot) { return node_of_slot[slot] != unnumbered; });
  });
  block.rim_size = ids.size() - core.size();
  block.elements.reserve(ids.size());
  block.node_of_point.reserve(slots.size());
  for (const std::size_t e : order) {
    block.elements.push_back(mesh.element(ids[e]));
    block.node_of_point.insert(block.node_of_point.end(), slots_of(e).begin(), slots_of(e).end());
  }

  number_private_nodes(block, node_of_slot);
  for (LocalId& slot : block.node_of_point) slot = node_of_slot[slot];
  return block;
}

std::vector<std::size_t> group_nodes(Block& block, std::span<const std::uint8_t> group_of_node,
                                     int groups) {
  std::vector<LocalId> renumbered(block.node_count);
  std::iota(renumbered.begin(), renumbered.end(), 0);
  std::vector<std::size_t> firsts;
  LocalId next = 0;
  for (int group = 0; group < groups; ++group) {
    firsts.push_back(next);
    for (std::size_t node = 0; node < block.first_shared(); ++node) {
      if (group_of_node[node] == group) renumbered[node] = next++;
    }
  }
  for (LocalId& node : block.node_of_point) node = renumbered[node];
  return firsts;
}

std::vector<std::uint8_t> owned_shared_nodes(const Block& block) {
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
          position(block.elements[e].shape, basis.point[i], basis.point[j], basis.point[k]);
    });
  }
  return positions;
}

}  // namespace starsem::mesh
