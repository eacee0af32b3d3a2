#include "mesh/partition/layer_partition.hpp"

#include <algorithm>

namespace starsem::mesh {
namespace {

struct Load {
  GlobalId elements = 0, cost = 0;

  void add(const Load& other, GlobalId times = 1) {
    elements += times * other.elements;
    cost += times * other.cost;
  }
};

/// What lies in some places.
struct Census {
  Census(const LayerGrid& grid, const Runs& costs, const GridRange& places) {
    for (int axis = 0; axis < 3; ++axis) in_plane[axis].resize(places.extent(axis));
    for (GridRange layer = places; layer.low[2] < places.high[2]; ++layer.low[2]) {
      layer.high[2] = layer.low[2] + 1;
      add_layer(grid, costs, layer, places.low);
    }
    for (const Load& layer : in_plane[2]) total.add(layer);
  }

  void add_layer(const LayerGrid& grid, const Runs& costs, const GridRange& places,
                 const GridIndex& origin) {
    const GlobalId k = places.low[2];
    const GridRange slice = grid.slice(k, places);
    const auto plane = [&](int axis, GlobalId index) -> Load& {
      return in_plane[axis][index * grid.layer(k).pitch(axis) - origin[axis]];
    };
    std::vector<Load> change_along_x(slice.extent(0) + 1);
    grid.for_each_row(places, [&](const GridIndex& first, IdRange ids) {
      const GlobalId shift = first[0] - slice.low[0] - ids.first;
      auto run =
          std::ranges::upper_bound(costs, ids.first, {}, [](const Run& r) { return r.ids.end; });
      for (; ids.size() > 0; ++run) {
        const GlobalId end = std::min(run->ids.end, ids.end);
        const Load one{1, run->value};
        change_along_x[shift + ids.first].add(one);
        change_along_x[shift + end].add(one, -1);
        plane(1, first[1]).add(one, end - ids.first);
        in_plane[2][k - origin[2]].add(one, end - ids.first);
        ids.first = end;
      }
    });
    Load column;
    for (GlobalId i = 0; i < slice.extent(0); ++i) {
      column.add(change_along_x[i]);
      plane(0, slice.low[0] + i).add(column);
    }
    for (const int axis : {0, 1}) faces_across[axis] += slice.extent(1 - axis);
  }

  std::array<std::vector<Load>, 3> in_plane;  ///< of places, across each axis
  std::array<GlobalId, 2> faces_across{};     ///< that a cut across x or y would part
  Load total;
};

struct PlaneCut {
  int axis = 0;
  GlobalId planes = 0;  ///< in the low half
  int blocks = 0;       ///< likewise
  double burden = HUGE_VAL;
};

/// Each half takes blocks in proportion to its cost, but at least a third of them, unless it has
/// too few elements for that.
int blocks_below(const Load& low, const Load& total, int blocks) {
  const GlobalId fair =
      std::llround(1.0 * blocks * static_cast<double>(low.cost) / static_cast<double>(total.cost));
  const GlobalId third = std::max(1, blocks / 3);
  return static_cast<int>(
      std::clamp(std::clamp(fair, third, blocks - third),
                 std::max<GlobalId>(1, blocks - (total.elements - low.elements)),
                 std::min<GlobalId>(blocks - 1, low.elements)));
}

/// A cut's burden is the load of the busier half's blocks over the mean, plus its faces for each
/// element. Of equal ones it takes that nearest the middle, and then that which keeps rows long.
PlaneCut lightest_cut(const Census& census, int blocks) {
  const auto ratio = [](GlobalId a, GlobalId b) {
    return static_cast<double>(a) / static_cast<double>(b);
  };
  const Load& total = census.total;
  PlaneCut best;
  for (const int axis : {2, 1, 0}) {
    Load low;
    for (GlobalId planes = 0; const Load& next : census.in_plane[axis]) {
      if (low.elements > 0 && next.elements > 0) {
        const int below = blocks_below(low, total, blocks);
        const double share = ratio(low.cost, total.cost);
        const double burden =
            blocks * std::max(share / below, (1 - share) / (blocks - below)) +
            ratio(axis == 2 ? next.elements : census.faces_across[axis], total.elements) +
            1e-2 * std::abs(share - 0.5);
        if (burden < best.burden - 1e-9) best = {axis, planes, below, burden};
      }
      low.add(next);
      ++planes;
    }
  }
  return best;
}

}  // namespace

const std::array<LayerPartition::Part, 2>& LayerPartition::halves_of(const Part& part) {
  const auto [entry, is_new] = halves_.try_emplace({part.first_block, part.blocks});
  if (!is_new) return entry->second;
  const PlaneCut cut = lightest_cut(Census(grid_, costs_, part.places), part.blocks);
  Part low{part.places, part.first_block, cut.blocks};
  Part high{part.places, part.first_block + cut.blocks, part.blocks - cut.blocks};
  low.places.high[cut.axis] = high.places.low[cut.axis] = part.places.low[cut.axis] + cut.planes;
  return entry->second = {low, high};
}

GridRange LayerPartition::places_of(int block) {
  Part part = whole_;
  while (part.blocks > 1) {
    const auto& [low, high] = halves_of(part);
    part = block < high.first_block ? low : high;
  }
  return part.places;
}

void LayerPartition::for_each_block(const GridRange& places,
                                    const std::function<void(int, const GridRange&)>& visit) {
  for (std::vector pending{whole_}; !pending.empty();) {
    const Part part = pending.back();
    pending.pop_back();
    GridRange common{};
    for (int axis = 0; axis < 3; ++axis) {
      common.low[axis] = std::max(places.low[axis], part.places.low[axis]);
      common.high[axis] = std::min(places.high[axis], part.places.high[axis]);
    }
    if (!std::ranges::equal(common.low, common.high, std::less{})) continue;
    if (part.blocks == 1) {
      visit(part.first_block, common);
    } else {
      std::ranges::copy(halves_of(part), std::back_inserter(pending));
    }
  }
}

}  // namespace starsem::mesh
