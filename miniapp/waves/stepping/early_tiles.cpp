#include "miniapp/waves/stepping/early_tiles.hpp"

#include <utility>

namespace starsem::waves {

void EarlyTiles::plan(const std::vector<LocalId>& group_of_tile, std::size_t plain) {
  if (std::exchange(is_planned_, true) || groups_.empty()) return;
  runtime::Graph::wait();  // Earlier steps follow the plan as it was.
  std::vector<LocalId> taken = group_of_tile;
  taken.resize((plain + tile_nodes - 1) / tile_nodes, no_group);
  for (const LocalId tile : held_) {
    if (tile < std::ssize(taken)) taken[tile] = no_group;
  }
  std::vector<LocalId> left;
  for (LocalId tile = 0; tile < std::ssize(taken); ++tile) {
    if (holds_all_ || !groups_.contains(taken[tile])) left.push_back(tile);
  }
  tiles_taken_ = taken.size() - left.size();
  group_of_tile_ = tiles_taken_ > 0 ? runtime::Array<LocalId>(taken) : runtime::Array<LocalId>();
  left_ = tiles_taken_ > 0 ? runtime::Array<LocalId>(left) : runtime::Array<LocalId>();
}

}  // namespace starsem::waves
