#pragma once

#include <map>
#include <span>

#include "mesh/mesh.hpp"
#include "starsem/fields.hpp"

namespace starsem::mesh {

/// A part of the mesh with its own copy of every node that it touches.
struct Block {
  int id = 0;
  int degree = 0;
  /// First the rim, whose elements touch a shared node, and then the core.
  std::vector<Element> elements;
  std::size_t rim_size = 0;
  std::vector<LocalId> node_of_point;
  std::size_t node_count = 0;
  /// The nodes that other blocks have too are numbered last, in the order of these mesh-wide ids.
  std::vector<GlobalId> shared_ids;
  /// For each neighbouring block, the ascending positions in `shared_ids` of the nodes in common.
  std::map<int, std::vector<LocalId>> shared_with;

  std::size_t points_per_element() const { return node_of_point.size() / elements.size(); }
  std::size_t first_shared() const { return node_count - shared_ids.size(); }
  std::span<const LocalId> nodes_of(std::size_t element) const {
    return std::span(node_of_point).subspan(element * points_per_element(), points_per_element());
  }
};

/// The most points that the local numbers of a block can count.
inline constexpr GlobalId max_block_points = 2'000'000'000;

Block make_block(const Mesh& mesh, int degree, int id, int blocks);

/// Renumbers the nodes that are not shared in ascending order of `group_of_node`, keeping their
/// order within a group. Returns the first node of each group.
std::vector<std::size_t> group_nodes(Block& block, std::span<const std::uint8_t> group_of_node,
                                     int groups);

/// For each shared node, 1 if no lower block has it. That copy stands for it in sums over the mesh.
std::vector<std::uint8_t> owned_shared_nodes(const Block& block);

/// The position of every node.
std::vector<Point> node_positions(const Block& block);

}  // namespace starsem::mesh
