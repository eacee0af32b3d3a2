#pragma once

#include "mesh/halo_plan.hpp"
#include "mesh/locate.hpp"
#include "miniapp/runtime/engine.hpp"
#include "miniapp/waves/problem.hpp"

namespace starsem::waves {

/// A block's nodes are numbered plain, recorded, absorbing, shared. All but the plain ones need
/// their force at each step, so they are tracked (see UpdateSolid).
struct NodeRanges {
  std::size_t first_tracked, first_damped;
};

/// A source or receiver that this rank holds.
struct Site {
  std::size_t index;  ///< in the problem's list
  mesh::Location location;
};

/// This rank's blocks of a problem's mesh, with the sources and receivers in them.
struct Subdomain {
  /// Throws InputError on all ranks if a source or receiver is outside the mesh.
  Subdomain(const runtime::Engine& where, Problem what);

  const mesh::Element& element_at(const mesh::Location& location) const {
    return blocks[location.block].elements[location.element];
  }

  const runtime::Engine& engine;
  Problem problem;
  Basis<double> basis;
  mesh::Dealing dealing;
  std::vector<mesh::Block> blocks;
  std::vector<NodeRanges> node_ranges;
  mesh::HaloPlan halo_plan;
  std::vector<Site> sources, receivers;
};

/// Calls visit(point, position, W_s n) for the points of an element on absorbing faces.
void for_each_absorbing_point(const Subdomain& subdomain, const mesh::Element& element,
                              const std::function<void(int, const Point&, const Point&)>& visit);

}  // namespace starsem::waves
