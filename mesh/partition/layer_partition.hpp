// Recursive bisection of a LayerGrid, by the costs of its elements. It makes only the cuts that
// lead to the blocks that it is asked about.
#pragma once

#include <map>

#include "mesh/partition/layer_grid.hpp"

namespace starsem::mesh {

class LayerPartition {
 public:
  /// The grid must outlast it, and have an element for each block.
  LayerPartition(const LayerGrid& grid, Runs costs, int blocks)
      : grid_(grid), costs_(std::move(costs)), whole_{grid.all_places(), 0, blocks} {}

  GridRange places_of(int block);
  /// Calls visit(block, its places among those) for each block that has any.
  void for_each_block(const GridRange& places,
                      const std::function<void(int, const GridRange&)>& visit);

 private:
  /// Some places, and the consecutive blocks that share them.
  struct Part {
    GridRange places;
    int first_block, blocks;
  };

  const std::array<Part, 2>& halves_of(const Part& part);

  const LayerGrid& grid_;
  Runs costs_;
  Part whole_;
  std::map<std::pair<int, int>, std::array<Part, 2>> halves_;  ///< by a part's blocks
};

}  // namespace starsem::mesh
