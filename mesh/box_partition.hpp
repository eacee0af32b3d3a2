// Recursive bisection of a grid of elements. No rank needs to hold the whole result.
#pragma once

#include <array>

#include "mesh/mesh.hpp"

namespace starsem::mesh {

using GridIndex = std::array<GlobalId, 3>;

/// The elements from `low` up to, but not including, `high`.
struct GridRange {
  GridIndex low, high;

  GlobalId extent(int axis) const { return high[axis] - low[axis]; }
  GlobalId size() const { return extent(0) * extent(1) * extent(2); }
};

/// A grid of `count` parts of one size, as near to a cube as the factors of `count` allow.
GridIndex repeated(GridIndex part, int count);

/// Cuts a grid into blocks of about equal cost.
class GridPartition {
 public:
  /// `layer_costs` has that of one element in each layer, from the lowest; by default 1.
  explicit GridPartition(const GridIndex& grid, const std::vector<int>& layer_costs = {});

  GridRange range_of_block(int block, int blocks) const;
  int block_of_element(const GridIndex& element, int blocks) const;

 private:
  GridIndex grid_;
  std::vector<GlobalId> cost_below_;  ///< of a column, under each layer and over the last
};

}  // namespace starsem::mesh
