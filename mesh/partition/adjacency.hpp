#pragma once

#include "mesh/geometry/mesh.hpp"

namespace starsem::mesh {

/// Which elements of a whole mesh touch each other.
struct Adjacency {
  explicit Adjacency(const Mesh& mesh);

  /// Calls visit(elements) with those that meet at each vertex.
  template <class Visit>
  void for_each_vertex(const Visit& visit) const {
    for (std::size_t v = 0; v + 1 < first_at_vertex.size(); ++v)
      visit(
          std::span(&at_vertices[first_at_vertex[v]], first_at_vertex[v + 1] - first_at_vertex[v]));
  }

  /// The cluster of each element, numbered from 0 with no gap. An element that is marked is in one
  /// with all that it touches, and the others are alone.
  std::vector<std::int32_t> clusters_around(const std::vector<bool>& is_marked) const;

  std::vector<std::array<std::int32_t, 6>> across;  ///< each face, or −1
  std::vector<std::int32_t> at_vertices;
  std::vector<std::size_t> first_at_vertex{0};
};

}  // namespace starsem::mesh
