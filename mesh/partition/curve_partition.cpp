#include "mesh/partition/curve_partition.hpp"

#include <algorithm>

namespace starsem::mesh {
namespace {

/// The curve goes through the first half before the second.
std::array<GridRange, 2> halves_of(const GridRange& range) {
  const int axis = std::ranges::max({2, 1, 0}, {}, [&](int a) { return range.extent(a); });
  std::array halves{range, range};
  halves[0].high[axis] = halves[1].low[axis] = range.low[axis] + range.extent(axis) / 2;
  return halves;
}

}  // namespace

void CurvePartition::add_grid(GlobalId side, const std::vector<int>& layer_costs) {
  Grid& grid = grids_.emplace_back(Grid{{{}, {side, side, std::ssize(layer_costs)}}, {0}});
  for (const int cost : layer_costs) {
    grid.cost_below.push_back(grid.cost_below.back() + cost);
    highest_cost_ = std::max<GlobalId>(highest_cost_, cost);
  }
  elements_ += grid.whole.size();
  total_cost_ += side * side * grid.cost_below.back();
}

GlobalId CurvePartition::cost_of(int grid, const GridRange& range, int blocks) const {
  if (is_crowded(blocks)) return range.size();
  const std::vector<GlobalId>& below = grids_[grid].cost_below;
  return range.extent(0) * range.extent(1) * (below[range.high[2]] - below[range.low[2]]);
}

int CurvePartition::block_after(GlobalId cost, int blocks) const {
  return static_cast<int>(__int128{cost} * blocks / (is_crowded(blocks) ? elements_ : total_cost_));
}

int CurvePartition::block_of_element(int grid, const GridIndex& element, int blocks) const {
  GlobalId before = 0;
  for (int other = 0; other < grid; ++other) before += cost_of(other, grids_[other].whole, blocks);
  for (GridRange range = grids_[grid].whole; range.size() > 1;) {
    const auto [first, second] = halves_of(range);
    const bool is_first = std::ranges::equal(element, first.high, std::less{});
    if (!is_first) before += cost_of(grid, first, blocks);
    range = is_first ? first : second;
  }
  return block_after(before, blocks);
}

void CurvePartition::for_each_range(int block, int blocks,
                                    const std::function<void(int, const GridRange&)>& visit) const {
  GlobalId before = 0;
  for (int grid = 0; grid < std::ssize(grids_); ++grid) {
    for (std::vector pending{grids_[grid].whole}; !pending.empty();) {
      const GridRange range = pending.back();
      pending.pop_back();
      const GlobalId after = before + cost_of(grid, range, blocks);
      const int first = block_after(before, blocks);
      const int last = range.size() == 1 ? first : block_after(after - 1, blocks);
      if (first != last && first <= block && block <= last) {
        const auto halves = halves_of(range);
        pending.insert(pending.end(), halves.rbegin(), halves.rend());
        continue;
      }
      if (first == block) visit(grid, range);
      before = after;
    }
  }
}

}  // namespace starsem::mesh
