// Cuts several grids into blocks of equal cost, along a curve that fills them one after another.
// No rank needs to hold the whole result.
#pragma once

#include <functional>

#include "mesh/partition/box_partition.hpp"

namespace starsem::mesh {

class CurvePartition {
 public:
  /// `layer_costs` has the cost of one element in each layer of a grid, from the lowest.
  void add_grid(GlobalId side, const std::vector<int>& layer_costs);

  int block_of_element(int grid, const GridIndex& element, int blocks) const;
  /// Calls visit(grid, range) for the boxes that make up a block.
  void for_each_range(int block, int blocks,
                      const std::function<void(int, const GridRange&)>& visit) const;

 private:
  struct Grid {
    GridRange whole;
    std::vector<GlobalId> cost_below;  ///< of a column, under each layer and over the last
  };

  /// So many blocks would leave some empty, unless all elements count alike.
  bool is_crowded(int blocks) const { return 2 * GlobalId{blocks} * highest_cost_ > total_cost_; }
  GlobalId cost_of(int grid, const GridRange& range, int blocks) const;
  /// The block of the element that comes after so much cost.
  int block_after(GlobalId cost, int blocks) const;

  std::vector<Grid> grids_;
  GlobalId elements_ = 0, total_cost_ = 0, highest_cost_ = 0;
};

}  // namespace starsem::mesh
