#pragma once

#include <compare>
#include <functional>
#include <map>
#include <span>

#include "mesh/geometry/mesh.hpp"
#include "mesh/host/parallel.hpp"
#include "starsem/fields.hpp"

namespace starsem::mesh {

/// Names a shared node alike in all its blocks. Nodes that the same blocks share sort together, so
/// that a halo is a few long stretches.
struct SharedId {
  std::uint64_t holders;  ///< a hash of those blocks
  GlobalId node;

  auto operator<=>(const SharedId&) const = default;
};

/// The nodes that one block holds of some field.
struct Nodes {
  int id = 0;  ///< of the block
  std::size_t node_count = 0;
  /// The nodes that other blocks have too are numbered last, in the order of these ids.
  std::vector<SharedId> shared_ids;
  /// For each neighbouring block, the ascending positions in `shared_ids` of the nodes in common.
  std::map<int, std::vector<LocalId>> shared_with;

  std::size_t first_shared() const { return node_count - shared_ids.size(); }
};

/// Sorts elements into kinds. So many consecutive ones make a family.
inline constexpr int kinds_per_family = 64;
using Classifier = std::function<std::uint8_t(const Element&)>;

/// A part of the mesh with its own copy of every node that it touches.
struct Block : Nodes {
  int degree = 0;
  /// First the rim, with every element that touches a shared node, and then the core; each by kind.
  /// Within a kind, the straight elements come before the curved ones.
  RawVector<Element> elements;
  std::vector<std::uint8_t> kinds;
  std::size_t rim_size = 0;
  RawVector<LocalId> node_of_point;
  /// Bit f is set where an element of family f, of any block, touches the node.
  RawVector<std::uint8_t> families_at_node;

  std::size_t points_per_element() const { return node_of_point.size() / elements.size(); }
  std::span<const LocalId> nodes_of(std::size_t element) const {
    return std::span(node_of_point).subspan(element * points_per_element(), points_per_element());
  }
};

/// The most points, or entities of its elements, that the local numbers of a block can count.
inline constexpr GlobalId max_block_points = 2'000'000'000;

/// With Rim::whole a block that has neighbours is all rim, and has no core.
enum class Rim : std::uint8_t { thin, whole };

/// Several threads ask the mesh for its elements and their topology at once, and classify them.
Block make_block(const Mesh& mesh, int degree, int id, int blocks, const Classifier& classify = {},
                 Rim rim = Rim::thin);

/// Some of a block's nodes, with numbers of their own.
struct NodeSubset : Nodes {
  static constexpr LocalId absent = -1;

  RawVector<LocalId> of_node;  ///< for each node of the block
  std::vector<std::size_t> first_of_group;
};

/// Takes the nodes whose group is below `groups`. Those that are not shared come group by group,
/// and within one the whole cubes of an element's nodes come first.
NodeSubset select_nodes(const Block& block, std::span<const std::uint8_t> group_of_node,
                        int groups);

/// For each shared node, 1 if no lower block has it. That copy stands for it in sums over the mesh.
std::vector<std::uint8_t> owned_shared_nodes(const Nodes& block);

/// Calls visit(i, node_of_point[i]) for each point of some elements, on all cores. The points of a
/// node come on one thread and in ascending order, so a sum over them keeps its bits.
template <class Visit>
void for_each_point_by_node(std::span<const LocalId> node_of_point, std::size_t points_per_element,
                            const Visit& visit) {
  if (node_of_point.size() < 8 * light_work || usable_cores() == 1) {
    for (std::size_t i = 0; i < node_of_point.size(); ++i) visit(i, node_of_point[i]);
    return;
  }
  // The nodes are cut into stripes, and a thread skips the elements that touch none of its own.
  constexpr std::size_t stripes = 32;
  const auto stripe_of = [](LocalId node) { return std::uint64_t{1} << (node >> 16) % stripes; };
  const auto touched = generated(node_of_point.size() / points_per_element, [&](std::size_t e) {
    std::uint64_t all = 0;
    for (const LocalId node : node_of_point.subspan(e * points_per_element, points_per_element))
      all |= stripe_of(node);
    return all;
  });
  const auto visit_stripes = [&](std::size_t first, std::size_t end) {
    const std::uint64_t own = (std::uint64_t{1} << end) - (std::uint64_t{1} << first);
    for (std::size_t e = 0; e < touched.size(); ++e) {
      if ((touched[e] & own) == 0) continue;
      for (std::size_t i = e * points_per_element; i < (e + 1) * points_per_element; ++i) {
        if ((stripe_of(node_of_point[i]) & own) != 0) visit(i, node_of_point[i]);
      }
    }
  };
  in_parallel(stripes, visit_stripes, std::max<std::size_t>(1, stripes / (2 * usable_cores())));
}

/// The position of every node.
std::vector<Point> node_positions(const Block& block);

}  // namespace starsem::mesh
