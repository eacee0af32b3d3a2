#include "mesh/box_partition.hpp"

#include <algorithm>
#include <numeric>
#include <optional>

namespace starsem::mesh {
namespace {

/// A range of elements, and the consecutive blocks that share it.
struct Part {
  GridRange range;
  int first_block, blocks;
};

struct Cut {
  int axis;
  GlobalId layers;  ///< of elements, in the low half
  int blocks;       ///< in the low half
};

/// Across a long axis, near the middle, and leaving exactly the same load per block on both sides.
std::optional<Cut> exact_cut(const Part& part, const std::array<int, 3>& axes) {
  for (const int axis : axes) {
    const GlobalId extent = part.range.extent(axis);
    if (2 * extent < part.range.extent(axes[0])) break;
    const GlobalId slices = std::gcd(extent, part.blocks);
    if (slices > 1) {
      return Cut{axis, slices / 2 * (extent / slices),
                 static_cast<int>(slices / 2 * (part.blocks / slices))};
    }
  }
  return std::nullopt;
}

Cut nearest_cut(const Part& part, int axis) {
  const GlobalId extent = part.range.extent(axis);
  const GlobalId layer = part.range.size() / extent;
  const GlobalId blocks = part.blocks;
  const GlobalId layers =
      std::clamp<GlobalId>((2 * extent * (blocks / 2) + blocks) / (2 * blocks), 1, extent - 1);
  // Each half takes blocks in proportion to its size: at least one, and no more than its elements.
  return {axis, layers,
          static_cast<int>(std::clamp((2 * layers * blocks + extent) / (2 * extent),
                                      std::max<GlobalId>(1, blocks - (extent - layers) * layer),
                                      std::min(blocks - 1, layers * layer)))};
}

std::array<Part, 2> bisect(const Part& part) {
  std::array axes{2, 1, 0};
  std::ranges::sort(axes, std::greater{},
                    [&](int axis) { return std::pair(part.range.extent(axis), axis); });
  const auto [axis, layers, blocks] = exact_cut(part, axes).value_or(nearest_cut(part, axes[0]));
  Part low{part.range, part.first_block, blocks};
  Part high{part.range, part.first_block + blocks, part.blocks - blocks};
  low.range.high[axis] = high.range.low[axis] = part.range.low[axis] + layers;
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
