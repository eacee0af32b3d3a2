// Two more uses of a halo exchange, beside sums over shared nodes.
#pragma once

#include "mesh/blocks/halo_plan.hpp"

namespace starsem::mesh {

/// A block's ghosts are copies of items that other blocks own.
struct Loans {
  int id = 0;  ///< of the block
  /// For each block that has ghosts of this one's items, those items.
  std::map<int, std::vector<LocalId>> lent;
  /// For each block that lends to this one, the ghosts that its items fill, in the same order.
  std::map<int, std::vector<LocalId>> borrowed;
};

/// For the blocks of one rank. A block publishes from its own items, and assembles its ghosts.
HaloPlan plan_ghosts(std::span<const Loans> blocks, const Dealing& dealing);

/// Every block publishes one item, and every rank assembles one sum, as its "block 0": that of all
/// the items, in the order of the blocks.
HaloPlan plan_total(const Dealing& dealing, int rank);

}  // namespace starsem::mesh
