// Who sends which shared nodes to whom, and in what order they are added up.
//
// Each block publishes its own share of every shared node in an outbox. Blocks of the same rank
// read each other's outboxes. One message per pair of ranks carries the rest into an inbox.
#pragma once

#include <algorithm>

#include "mesh/blocks/block.hpp"
#include "starsem/operations/assemble.hpp"

namespace starsem::mesh {

/// Blocks are dealt to ranks in consecutive runs. With fewer blocks than ranks, some get none.
struct Dealing {
  int blocks, ranks;

  int first_block(int rank) const {
    return static_cast<int>((GlobalId{rank} * blocks + ranks - 1) / ranks);
  }
  int rank_of(int block) const { return static_cast<int>(GlobalId{block} * ranks / blocks); }
};

/// The tables of one Assemble operation.
struct Gather {
  /// The box behind each part. The rank's outboxes are counted first, and then its inboxes.
  std::vector<int> boxes;
  std::vector<LocalId> first_term{0};
  std::vector<Term> terms;

  std::size_t size() const { return first_term.size() - 1; }
};

struct Peer {
  int rank = 0;
  Gather message;  ///< what is sent to it
  std::size_t inbox_size = 0;
};

struct HaloPlan {
  std::vector<Gather> sums;  ///< of each block's shared nodes, in ascending order of block
  std::vector<Peer> peers;
  /// What each block publishes of its items; by default all, in order.
  std::vector<Gather> outboxes{};

  std::size_t first_inbox() const { return std::max(sums.size(), outboxes.size()); }
};

/// Plans the exchange for the blocks of one rank. The peers work out matching plans by themselves.
HaloPlan plan_halo(std::span<const Nodes> blocks, const Dealing& dealing);

template <std::derived_from<Nodes> Part>
HaloPlan plan_halo(const std::vector<Part>& blocks, const Dealing& dealing) {
  const std::vector<Nodes> nodes(blocks.begin(), blocks.end());
  return plan_halo(std::span(nodes), dealing);
}

}  // namespace starsem::mesh
