#include "mesh/blocks/halo_plan.hpp"

#include <algorithm>
#include <set>

namespace starsem::mesh {
namespace {

/// Where one block's shares can be read: nodes `ids` lie in a box from item `first` on.
struct Shares {
  int box = 0;
  LocalId first = 0;
  std::vector<SharedId> ids;

  LocalId item_of(SharedId id) const {
    return first + static_cast<LocalId>(std::ranges::lower_bound(ids, id) - ids.begin());
  }
};

LocalId part_for(Gather& gather, int box) {
  if (gather.boxes.empty() || gather.boxes.back() != box) gather.boxes.push_back(box);
  return static_cast<LocalId>(gather.boxes.size() - 1);
}

/// A message holds, block after block, the nodes that the block shares with the receiving rank.
Gather plan_message(std::span<const Nodes> blocks, const Dealing& dealing, int to_rank) {
  Gather message;
  for (std::size_t b = 0; b < blocks.size(); ++b) {
    std::set<LocalId> items;
    for (const auto& [neighbour, positions] : blocks[b].shared_with) {
      if (dealing.rank_of(neighbour) == to_rank) items.insert(positions.begin(), positions.end());
    }
    for (const LocalId item : items) {
      message.terms.push_back({part_for(message, static_cast<int>(b)), item});
      message.first_term.push_back(static_cast<LocalId>(message.terms.size()));
    }
  }
  return message;
}

Gather plan_sums(const Nodes& block, const std::map<int, Shares>& shares_of_block) {
  Gather sums;
  if (block.shared_ids.empty()) return sums;
  std::map<int, std::vector<LocalId>> contributors = block.shared_with;
  for (std::size_t i = 0; i < block.shared_ids.size(); ++i) {
    contributors[block.id].push_back(static_cast<LocalId>(i));
  }
  std::vector<std::vector<Term>> terms_of_node(block.shared_ids.size());
  for (const auto& [contributor, positions] : contributors) {
    const Shares& shares = shares_of_block.at(contributor);
    const LocalId part = part_for(sums, shares.box);
    for (const LocalId i : positions) {
      terms_of_node[i].push_back({part, shares.item_of(block.shared_ids[i])});
    }
  }
  for (const std::vector<Term>& terms : terms_of_node) {
    sums.terms.insert(sums.terms.end(), terms.begin(), terms.end());
    sums.first_term.push_back(static_cast<LocalId>(sums.terms.size()));
  }
  return sums;
}

}  // namespace

HaloPlan plan_halo(std::span<const Nodes> blocks, const Dealing& dealing) {
  std::map<int, Shares> shares_of_block;
  std::map<int, std::set<SharedId>> ids_of_remote_block;
  for (std::size_t b = 0; b < blocks.size(); ++b) {
    const Nodes& block = blocks[b];
    shares_of_block[block.id] = {static_cast<int>(b), 0, block.shared_ids};
    for (const auto& [neighbour, positions] : block.shared_with) {
      if (dealing.rank_of(neighbour) == dealing.rank_of(block.id)) continue;
      for (const LocalId i : positions) ids_of_remote_block[neighbour].insert(block.shared_ids[i]);
    }
  }

  HaloPlan plan;
  for (const auto& [remote, ids] : ids_of_remote_block) {
    const int rank = dealing.rank_of(remote);
    if (plan.peers.empty() || plan.peers.back().rank != rank) {
      plan.peers.push_back({rank, plan_message(blocks, dealing, rank), 0});
    }
    Peer& peer = plan.peers.back();
    shares_of_block[remote] = {static_cast<int>(blocks.size() + plan.peers.size() - 1),
                               static_cast<LocalId>(peer.inbox_size),
                               {ids.begin(), ids.end()}};
    peer.inbox_size += ids.size();
  }
  for (const Nodes& block : blocks) plan.sums.push_back(plan_sums(block, shares_of_block));
  return plan;
}

}  // namespace starsem::mesh
