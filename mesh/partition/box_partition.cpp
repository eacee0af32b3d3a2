#include "mesh/partition/box_partition.hpp"

#include <algorithm>
#include <numeric>
#include <optional>

namespace starsem::mesh {
namespace {

/// A range of elements, and the consecutive blocks that share it.
struct Part {
  GridRange range;
  int first_block, blocks;
  const GlobalId* cost_below;

  /// Of the first layers across an axis, in some unit.
  GlobalId cost(int axis, GlobalId layers) const {
    return axis < 2 ? layers : cost_below[range.low[2] + layers] - cost_below[range.low[2]];
  }
  GlobalId cost(int axis) const { return cost(axis, range.extent(axis)); }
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
    const Cut cut{axis, slices / 2 * (extent / slices),
                  static_cast<int>(slices / 2 * (part.blocks / slices))};
    if (slices > 1 && part.cost(axis, cut.layers) * part.blocks == part.cost(axis) * cut.blocks)
      return cut;
  }
  return std::nullopt;
}

Cut nearest_cut(const Part& part, int axis) {
  const GlobalId extent = part.range.extent(axis);
  const GlobalId layer = part.range.size() / extent;
  const GlobalId blocks = part.blocks;
  const GlobalId whole = part.cost(axis);
  GlobalId layers = 1;
  for (GlobalId most = extent - 1; layers < most;) {  // Finds the nearest to the low blocks' share.
    const GlobalId middle = (layers + most) / 2;
    if ((part.cost(axis, middle) + part.cost(axis, middle + 1)) * blocks >
        2 * whole * (blocks / 2)) {
      most = middle;
    } else {
      layers = middle + 1;
    }
  }
  // Each half takes blocks in proportion to its cost: at least one, and no more than its elements.
  return {axis, layers,
          static_cast<int>(std::clamp((2 * part.cost(axis, layers) * blocks + whole) / (2 * whole),
                                      std::max<GlobalId>(1, blocks - (extent - layers) * layer),
                                      std::min(blocks - 1, layers * layer)))};
}

std::array<Part, 2> bisect(const Part& part) {
  std::array axes{2, 1, 0};
  std::ranges::sort(axes, std::greater{},
                    [&](int axis) { return std::pair(part.range.extent(axis), axis); });
  const auto [axis, layers, blocks] = exact_cut(part, axes).value_or(nearest_cut(part, axes[0]));
  Part low{part.range, part.first_block, blocks, part.cost_below};
  Part high{part.range, part.first_block + blocks, part.blocks - blocks, part.cost_below};
  low.range.high[axis] = high.range.low[axis] = part.range.low[axis] + layers;
  return {low, high};
}

template <class Predicate>
Part descend(Part part, const Predicate& is_in_low_half) {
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

GridPartition::GridPartition(const GridIndex& grid, const std::vector<int>& layer_costs)
    : grid_(grid), cost_below_{0} {
  for (GlobalId layer = 0; layer < grid[2]; ++layer) {
    cost_below_.push_back(cost_below_.back() + (layer_costs.empty() ? 1 : layer_costs[layer]));
  }
}

GridRange GridPartition::range_of_block(int block, int blocks) const {
  return descend({{{}, grid_}, 0, blocks, cost_below_.data()},
                 [&](const Part& low) { return block < low.first_block + low.blocks; })
      .range;
}

int GridPartition::block_of_element(const GridIndex& element, int blocks) const {
  return descend({{{}, grid_}, 0, blocks, cost_below_.data()},
                 [&](const Part& low) {
                   return element[0] < low.range.high[0] && element[1] < low.range.high[1] &&
                          element[2] < low.range.high[2];
                 })
      .first_block;
}

}  // namespace starsem::mesh
