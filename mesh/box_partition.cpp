#include "mesh/box_partition.hpp"

#include <algorithm>

namespace starsem::mesh {
namespace {

/// A range of elements, and the consecutive blocks that share it.
struct Part {
  GridRange range;
  int first_block, blocks;
};

/// Cuts the longest axis, so that both halves get nearly the same load per block.
std::array<Part, 2> bisect(const Part& part) {
  int axis = 2;
  for (const int other : {1, 0}) {
    if (part.range.extent(other) > part.range.extent(axis)) axis = other;
  }
  const GlobalId extent = part.range.extent(axis);
  const GlobalId layer = part.range.size() / extent;
  const GlobalId half = part.blocks / 2;
  const GlobalId cut = std::clamp<GlobalId>(
      (2 * extent * half + part.blocks) / (GlobalId{2} * part.blocks), 1, extent - 1);
  // Each half takes blocks in proportion to its size: at least one, and no more than its elements.
  const auto low_blocks =
      static_cast<int>(std::clamp((2 * cut * part.blocks + extent) / (2 * extent),
                                  std::max<GlobalId>(1, part.blocks - (extent - cut) * layer),
                                  std::min<GlobalId>(part.blocks - 1, cut * layer)));

  Part low{part.range, part.first_block, low_blocks};
  Part high{part.range, part.first_block + low_blocks, part.blocks - low_blocks};
  low.range.high[axis] = high.range.low[axis] = part.range.low[axis] + cut;
  return {low, high};
}

template <class Predicate>
Part descend(const GridIndex& grid, int blocks, const Predicate& is_in_low_half) {
  Part part{{{0, 0, 0}, grid}, 0, blocks};
  while (part.blocks > 1) {
    const auto [low, high] = bisect(part);
    part = is_in_low_half(low) ? low : high;
  }
  return part;
}

}  // namespace

GridIndex repeated(GridIndex part, int count) {
  std::vector<int> primes;
  for (int factor = 2; count > 1; ++factor) {
    for (; count % factor == 0; count /= factor) primes.push_back(factor);
  }
  std::ranges::reverse(primes);
  for (const int prime : primes) *std::min_element(part.rbegin(), part.rend()) *= prime;
  return part;
}

GridRange range_of_block(const GridIndex& grid, int block, int blocks) {
  return descend(grid, blocks,
                 [&](const Part& low) { return block < low.first_block + low.blocks; })
      .range;
}

int block_of_element(const GridIndex& grid, const GridIndex& element, int blocks) {
  return descend(grid, blocks,
                 [&](const Part& low) {
                   return element[0] < low.range.high[0] && element[1] < low.range.high[1] &&
                          element[2] < low.range.high[2];
                 })
      .first_block;
}

}  // namespace starsem::mesh
