#include "mesh/blocks/exchange_plans.hpp"

namespace starsem::mesh {
namespace {

void add_term(Gather& gather, int box, LocalId item) {
  const auto part = std::ranges::find(gather.boxes, box) - gather.boxes.begin();
  if (part == std::ssize(gather.boxes)) gather.boxes.push_back(box);
  gather.terms.push_back({static_cast<LocalId>(part), item});
}

void end_sum(Gather& gather) {
  gather.first_term.push_back(static_cast<LocalId>(gather.terms.size()));
}

void add_copy(Gather& gather, int box, LocalId item) {
  add_term(gather, box, item);
  end_sum(gather);
}

}  // namespace

/// Outboxes and messages both hold their loans in the order of lender and then borrower.
HaloPlan plan_ghosts(std::span<const Loans> blocks, const Dealing& dealing) {
  using Loan = std::pair<int, int>;                // lender, borrower
  std::map<Loan, std::pair<int, LocalId>> places;  // box, first item
  std::map<Loan, std::size_t> incoming;
  std::map<int, Peer> peers;
  HaloPlan plan;
  for (const Loans& block : blocks) {
    const int rank = dealing.rank_of(block.id);
    const auto box = static_cast<int>(plan.outboxes.size());
    Gather& outbox = plan.outboxes.emplace_back();
    for (const auto& [borrower, items] : block.lent) {
      places[{block.id, borrower}] = {box, static_cast<LocalId>(outbox.size())};
      for (const LocalId item : items) {
        if (const int to = dealing.rank_of(borrower); to != rank)
          add_copy(peers[to].message, box, static_cast<LocalId>(outbox.size()));
        add_copy(outbox, 0, item);
      }
    }
    for (const auto& [lender, ghosts] : block.borrowed) {
      if (dealing.rank_of(lender) == rank) continue;
      incoming[{lender, block.id}] = ghosts.size();
      peers.try_emplace(dealing.rank_of(lender));
    }
  }
  for (const auto& [loan, count] : incoming) {
    const auto peer = peers.find(dealing.rank_of(loan.first));
    places[loan] = {static_cast<int>(std::ssize(blocks) + std::distance(peers.begin(), peer)),
                    static_cast<LocalId>(peer->second.inbox_size)};
    peer->second.inbox_size += count;
  }
  for (const auto& [rank, peer] : peers)
    plan.peers.push_back({rank, peer.message, peer.inbox_size});

  for (const Loans& block : blocks) {
    std::map<LocalId, std::pair<int, LocalId>> source_of_ghost;
    for (const auto& [lender, ghosts] : block.borrowed) {
      auto [box, item] = places.at({lender, block.id});
      for (const LocalId ghost : ghosts) source_of_ghost[ghost] = {box, item++};
    }
    Gather& sums = plan.sums.emplace_back();
    for (const auto& [ghost, source] : source_of_ghost) add_copy(sums, source.first, source.second);
  }
  return plan;
}

HaloPlan plan_total(const Dealing& dealing, int rank) {
  const auto blocks_of = [&](int r) { return dealing.first_block(r + 1) - dealing.first_block(r); };
  HaloPlan plan{.sums = {Gather{}}, .peers = {}};
  Gather message;
  for (int b = 0; b < blocks_of(rank); ++b) {
    add_copy(plan.outboxes.emplace_back(), 0, 0);
    add_copy(message, b, 0);
  }
  for (int r = 0; r < dealing.ranks; ++r) {
    const auto inbox = static_cast<int>(plan.first_inbox() + plan.peers.size());
    for (int b = 0; b < blocks_of(r); ++b)
      add_term(plan.sums[0], r == rank ? b : inbox, r == rank ? 0 : b);
    if (r != rank) plan.peers.push_back({r, message, static_cast<std::size_t>(blocks_of(r))});
  }
  end_sum(plan.sums[0]);
  return plan;
}

}  // namespace starsem::mesh
