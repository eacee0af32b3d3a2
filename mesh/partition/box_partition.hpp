// Recursive bisection of a grid of elements. No rank needs to hold the whole result.
#pragma once

#include <array>

#include "mesh/geometry/mesh.hpp"

namespace starsem::mesh {

using GridIndex = std::array<GlobalId, 3>;

/// The elements from `low` up to, but not including, `high`.
struct GridRange {
  GridIndex low, high;

  GlobalId extent(int axis) const { return high[axis] - low[axis]; }
  GlobalId size() const { return extent(0) * extent(1) * extent(2); }

  template <class Visit>
  void for_each(const Visit& visit) const {
    for (GlobalId k = low[2]; k < high[2]; ++k) {
      for (GlobalId j = low[1]; j < high[1]; ++j) {
        for (GlobalId i = low[0]; i < high[0]; ++i) visit(GridIndex{i, j, k});
      }
    }
  }
};

/// A grid of `count` parts of one size, as near to a cube as the factors of `count` allow.
GridIndex repeated(GridIndex part, int count);

/// The elements outside a range, which cost more.
struct Margin {
  GridRange inner{};
  std::vector<int> layer_costs{};  ///< how much more, in each layer; empty if there is no margin
};

/// Cuts a grid into blocks of about equal cost.
class GridPartition {
 public:
  /// `layer_costs` has that of one element in each layer, from the lowest; by default 1.
  explicit GridPartition(const GridIndex& grid, const std::vector<int>& layer_costs = {},
                         const Margin& margin = {});

  GridRange range_of_block(int block, int blocks) const;
  int block_of_element(const GridIndex& element, int blocks) const;

  /// Exact up to 2⁵³.
  double cost_of(const GridRange& range) const;

 private:
  GridIndex grid_;
  GridRange inner_;
  /// Of a column, under each layer and over the last; and what the margin adds to that.
  std::vector<double> cost_below_{0}, extra_below_{0};
};

}  // namespace starsem::mesh
