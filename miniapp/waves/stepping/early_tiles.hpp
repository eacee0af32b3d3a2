#pragma once

#include <set>

#include "miniapp/waves/domain/domain.hpp"
#include "starsem/operations/update_plain.hpp"

namespace starsem::waves {

/// Which plain nodes of one matter in one block the forces update themselves, while those are still
/// in a cache. A force takes the tiles that only its group touches, and no other term uses.
class EarlyTiles {
 public:
  /// The group's force can do that.
  void offer(const Group& group) {
    groups_.insert(static_cast<LocalId>(group.index));
    is_planned_ = false;
  }
  /// A term reads or changes these nodes between the forces and the update.
  void hold(std::span<const LocalId> nodes) {
    for (const LocalId node : nodes) {
      if (held_.empty() || held_.back() != node / tile_nodes) held_.push_back(node / tile_nodes);
    }
    is_planned_ = false;
  }
  void hold_all() {
    holds_all_ = true;
    is_planned_ = false;
  }

  /// Comes before a step that may use them. `plain` is the number of plain nodes.
  void plan(const std::vector<LocalId>& group_of_tile, std::size_t plain);

  bool any() const { return !group_of_tile_.empty(); }
  bool includes(const Group& group) const {
    return any() && groups_.contains(static_cast<LocalId>(group.index));
  }
  const runtime::Array<LocalId>& group_of_tile() const { return group_of_tile_; }
  /// The tiles of plain nodes that are left to the update.
  const runtime::Array<LocalId>& left() const { return left_; }
  std::size_t nodes_taken() const { return tiles_taken_ * tile_nodes; }

 private:
  std::set<LocalId> groups_;
  std::vector<LocalId> held_;
  bool holds_all_ = false, is_planned_ = false;
  runtime::Array<LocalId> group_of_tile_, left_;
  std::size_t tiles_taken_ = 0;
};

}  // namespace starsem::waves
