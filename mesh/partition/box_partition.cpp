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
  const GridPartition* grid;

  /// Of the first layers across an axis.
  double cost(int axis, GlobalId layers) const {
    GridRange first = range;
    first.high[axis] = range.low[axis] + layers;
    return grid->cost_of(first);
  }
  double cost() const { return grid->cost_of(range); }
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
    if (slices > 1 && part.cost(axis, cut.layers) * part.blocks == part.cost() * cut.blocks)
      return cut;
  }
  return std::nullopt;
}

Cut nearest_cut(const Part& part, int axis) {
  const GlobalId extent = part.range.extent(axis);
  const GlobalId layer = part.range.size() / extent;
  const GlobalId blocks = part.blocks;
  const double whole = part.cost();
  const int low_blocks = part.blocks / 2;
  GlobalId layers = 1;
  for (GlobalId most = extent - 1; layers < most;) {  // Finds the nearest to the low blocks' share.
    const GlobalId middle = (layers + most) / 2;
    if ((part.cost(axis, middle) + part.cost(axis, middle + 1)) * part.blocks >
        2 * whole * low_blocks) {
      most = middle;
    } else {
      layers = middle + 1;
    }
  }
  // Each half takes blocks in proportion to its cost: at least one, and no more than its elements.
  return {axis, layers,
          static_cast<int>(
              std::clamp<GlobalId>(std::llround(part.cost(axis, layers) * part.blocks / whole),
                                   std::max<GlobalId>(1, blocks - (extent - layers) * layer),
                                   std::min(blocks - 1, layers * layer)))};
}

std::array<Part, 2> bisect(const Part& part) {
  std::array axes{2, 1, 0};
  std::ranges::sort(axes, std::greater{},
                    [&](int axis) { return std::pair(part.range.extent(axis), axis); });
  const auto [axis, layers, blocks] = exact_cut(part, axes).value_or(nearest_cut(part, axes[0]));
  Part low{part.range, part.first_block, blocks, part.grid};
  Part high{part.range, part.first_block + blocks, part.blocks - blocks, part.grid};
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

GridPartition::GridPartition(const GridIndex& grid, const std::vector<int>& layer_costs,
                             const Margin& margin)
    : grid_(grid), inner_(margin.inner) {
  for (GlobalId layer = 0; layer < grid[2]; ++layer) {
    const int extra = margin.layer_costs.empty() ? 0 : margin.layer_costs[layer];
    cost_below_.push_back(cost_below_.back() + (layer_costs.empty() ? 1 : layer_costs[layer]));
    extra_below_.push_back(extra_below_.back() + extra);
  }
}

double GridPartition::cost_of(const GridRange& range) const {
  const auto sum = [](const std::vector<double>& below, const GridRange& over) {
    return static_cast<double>(over.extent(0) * over.extent(1)) *
           (below[over.high[2]] - below[over.low[2]]);
  };
  GridRange within{};
  for (int axis = 0; axis < 3; ++axis) {
    within.low[axis] = std::clamp(range.low[axis], inner_.low[axis], inner_.high[axis]);
    within.high[axis] = std::clamp(range.high[axis], inner_.low[axis], inner_.high[axis]);
  }
  return sum(cost_below_, range) + sum(extra_below_, range) - sum(extra_below_, within);
}

GridRange GridPartition::range_of_block(int block, int blocks) const {
  return descend({{{}, grid_}, 0, blocks, this},
                 [&](const Part& low) { return block < low.first_block + low.blocks; })
      .range;
}

int GridPartition::block_of_element(const GridIndex& element, int blocks) const {
  return descend({{{}, grid_}, 0, blocks, this},
                 [&](const Part& low) {
                   return element[0] < low.range.high[0] && element[1] < low.range.high[1] &&
                          element[2] < low.range.high[2];
                 })
      .first_block;
}

}  // namespace starsem::mesh
