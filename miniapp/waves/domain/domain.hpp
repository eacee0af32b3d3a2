#pragma once

#include "mesh/blocks/halo_plan.hpp"
#include "mesh/blocks/locate.hpp"
#include "miniapp/runtime/machine/engine.hpp"
#include "miniapp/waves/model/matter.hpp"
#include "miniapp/waves/model/problem.hpp"

namespace starsem::waves {

/// A matter's nodes are numbered in these groups, and then come the shared ones. All but the plain
/// ones need their force at each step, so they are tracked (see UpdateSolid).
namespace node_group {
enum Index : std::uint8_t { plain, tracked, absorbing, count };
}  // namespace node_group

/// A source or receiver that this rank holds.
struct Site {
  std::size_t index;  ///< in the problem's list
  mesh::Location location;
};

/// The fewest and the most blocks that a mesh can have on so many ranks.
std::array<mesh::GlobalId, 2> block_limits(const Problem& problem, int ranks);

/// This rank's blocks of a problem's mesh, with the sources and receivers in them.
struct Domain {
  /// Throws InputError on all ranks if a source or receiver is outside the mesh.
  Domain(const runtime::Engine& where, Problem what);

  const mesh::Element& element_at(const mesh::Location& location) const {
    return blocks[location.block].elements[location.element];
  }
  Kind kind_of(std::size_t block, std::size_t element) const {
    return static_cast<Kind>(blocks[block].kinds[element]);
  }
  Matter matter_at(const mesh::Location& location) const {
    return matter_of(kind_of(location.block, location.element));
  }
  Medium medium_at(const mesh::Location& location) const;
  /// Of one of this rank's receivers.
  const mesh::Axes& axes_of(std::size_t receiver) const {
    return problem.receivers[receivers[receiver].index].axes;
  }
  /// Whether some element of the whole mesh does.
  bool needs(Force force) const;

  /// An element's nodes, as its matter numbers them.
  std::vector<LocalId> nodes_of(std::size_t block, std::size_t element) const;

  const runtime::Engine& engine;
  Problem problem;
  Basis<double> basis;
  mesh::Dealing dealing;
  std::vector<mesh::Block> blocks;
  Kinds kinds;  ///< in the whole mesh
  /// A block holds a node in each matter that touches it, even if only in another block.
  PerMatter<std::vector<mesh::NodeSubset>> nodes;
  PerMatter<mesh::HaloPlan> halo_plans;
  std::vector<Site> sources, receivers;
};

/// Calls visit(point, position, W_s n) for the points on the faces for whose boundary `is_chosen`.
void for_each_surface_point(const Domain& domain, const mesh::Element& element,
                            const std::function<bool(int)>& is_chosen,
                            const std::function<void(int, const Point&, const Point&)>& visit);

/// For `is_chosen`.
inline auto one_of(const std::set<int>& boundaries) {
  return [&boundaries](int boundary) { return boundaries.contains(boundary); };
}

}  // namespace starsem::waves
