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

GridRange range_of_block(const GridIndex& grid, int block, int blocks);

int block_of_element(const GridIndex& grid, const GridIndex& element, int blocks);

}  // namespace starsem::mesh
