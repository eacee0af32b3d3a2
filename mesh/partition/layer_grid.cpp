#include "mesh/partition/layer_grid.hpp"

#include <algorithm>

namespace starsem::mesh {
namespace {

/// A corner of one of a cell's three elements, in halves of the cell's width and height.
struct InCell {
  int across, up;
};

/// Each element has its two low corners, and then its two high ones.
constexpr std::array<std::array<InCell, 4>, 3> doubling_cell{{{{{0, 0}, {2, 0}, {0, 1}, {1, 1}}},
                                                              {{{0, 1}, {1, 1}, {0, 2}, {1, 2}}},
                                                              {{{1, 1}, {2, 0}, {1, 2}, {2, 2}}}}};

/// Of the element with this index along the doubled axis.
InCell corner_in_cell(GlobalId index, int side, int level) {
  if (index / 3 % 2 == 0) return doubling_cell[index % 3][side + 2 * level];
  const auto [across, up] = doubling_cell[2 - index % 3][1 - side + 2 * level];
  return {2 - across, up};
}

/// A corner of one of the eight elements of a brick's cell, in halves of the cell's width and of a
/// layer's height. Four columns stand on a stair. Under that lie two wedges, a ridge and a slab.
GridIndex corner_in_brick(bool is_column, GlobalId i, GlobalId j, const GridIndex& end) {
  const auto stair = [](GlobalId x, GlobalId y) {
    return GridIndex{x, y, 1 + std::min<GlobalId>(x, 1) + std::min<GlobalId>(y, 1)};
  };
  const auto [a, b, is_high] = end;
  if (is_column) return is_high != 0 ? GridIndex{i + a, j + b, 4} : stair(i + a, j + b);
  if (j == 1 && is_high != 0) return stair(i + a, 1 + b);
  if (j == 1) return {i + a, 2 * b, stair(i + a, 0)[2]};
  if (i == 1 && is_high != 0) return {1 + a, 2 * b, 2};
  return {2 * a, 2 * b, i + is_high};
}

/// The cells are mirrored in turn along both axes.
GridIndex corner_among_bricks(const LayerGrid::Layer& layer, const GridIndex& index, int corner) {
  const std::array mirrored{index[0] / 2 % 2, index[1] / 2 % 2};
  GridIndex vertex =
      corner_in_brick(layer.is_upper(), index[0] % 2 ^ mirrored[0], index[1] % 2 ^ mirrored[1],
                      {corner % 2 ^ mirrored[0], corner / 2 % 2 ^ mirrored[1], corner / 4});
  for (const int axis : {0, 1}) {
    const GlobalId across = mirrored[axis] != 0 ? 2 - vertex[axis] : vertex[axis];
    vertex[axis] = (index[axis] / 2 * 2 + across) * (layer.width[axis] / 2);
  }
  vertex[2] += 2 * (index[2] - (layer.is_upper() ? 1 : 0));
  return vertex;
}

GridIndex corner_of(const LayerGrid::Layer& layer, const GridIndex& index, int corner) {
  if (layer.is_of_bricks()) return corner_among_bricks(layer, index, corner);
  GridIndex vertex{(index[0] + corner % 2) * layer.width[0],
                   (index[1] + corner / 2 % 2) * layer.width[1], 2 * (index[2] + corner / 4)};
  for (const int axis : {0, 1}) {
    if (!layer.doubles(axis)) continue;
    const auto [across, up] = corner_in_cell(index[axis], corner >> axis & 1, corner / 4);
    vertex[axis] = (index[axis] / 3 * 2 + across) * (layer.width[axis] / 2);
    vertex[2] = 2 * index[2] + up;
  }
  return vertex;
}

}  // namespace

LayerGrid::LayerGrid(const GridIndex& finest, const std::vector<GlobalId>& coarsenings,
                     Doubling doubling)
    : places_{thirds * finest[0], thirds * finest[1], finest[2]}, layers_(finest[2]) {
  const bool in_bricks = doubling == Doubling::in_bricks;
  GlobalId width = 1;
  for (GlobalId k = finest[2] - 1; k >= 0; --k) {
    if (std::ranges::count(coarsenings, k + 1) > 0) {
      layers_[k] = in_bricks ? Layer{{2 * width, 2 * width}, Shape::brick_top}
                             : Layer{{2 * width, width}, Shape::doubling_x};
      width *= 2;
    } else if (std::ranges::count(coarsenings, k + 2) > 0) {
      layers_[k] = {{width, width}, in_bricks ? Shape::brick_base : Shape::doubling_y};
    } else {
      layers_[k] = {{width, width}};
    }
  }
  for (GlobalId k = 0; k < finest[2]; ++k)
    first_slot_.push_back(first_slot_.back() + count(k, 0) * count(k, 1));
}

GlobalId LayerGrid::id_of(GlobalId slot) const {
  return slot - (std::ranges::lower_bound(removed_, slot) - removed_.begin());
}

GridIndex LayerGrid::index_of(GlobalId id) const {
  const auto is_before = [&](const GlobalId& gap) { return gap - (&gap - removed_.data()) <= id; };
  const GlobalId slot = id + (std::ranges::partition_point(removed_, is_before) - removed_.begin());
  const GlobalId k = std::ranges::upper_bound(first_slot_, slot) - first_slot_.begin() - 1;
  const auto [j, i] = std::div(slot - first_slot_[k], count(k, 0));
  return {i, j, k};
}

std::array<GridIndex, 8> LayerGrid::corners_of(GlobalId id) const {
  const GridIndex index = index_of(id);
  std::array<GridIndex, 8> corners{};
  for (int c = 0; c < 8; ++c) corners[c] = corner_of(layers_[index[2]], index, c);
  return corners;
}

GridRange LayerGrid::slice(GlobalId k, const GridRange& places) const {
  GridRange indices{{0, 0, k}, {0, 0, k + 1}};
  for (const int axis : {0, 1}) {
    const GlobalId pitch = layers_[k].pitch(axis);
    const auto first_from = [&](GlobalId place) {
      return (std::clamp<GlobalId>(place, 0, places_[axis]) + pitch - 1) / pitch;
    };
    indices.low[axis] = first_from(places.low[axis]);
    indices.high[axis] = std::max(indices.low[axis], first_from(places.high[axis]));
  }
  return indices;
}

/// No layer is wider than the one below it.
GridRange LayerGrid::around(GlobalId k, const GridRange& places) const {
  const Layer& below = layers_[std::max<GlobalId>(k - 1, 0)];
  const Layer& above = layers_[std::min(k + 1, places_[2] - 1)];
  const bool is_even = below.width == above.width && above.is_plain();
  const GlobalId reach = thirds * below.width[0] * (is_even ? 1 : 2);
  return {{places.low[0] - reach, places.low[1] - reach, k},
          {places.high[0] + reach, places.high[1] + reach, k + 1}};
}

void LayerGrid::for_each_row(const GridRange& places, const Visit& visit) const {
  for (GlobalId k = places.low[2]; k < places.high[2]; ++k) {
    const auto [low, high] = slice(k, places);
    for (GlobalId j = low[1]; j < high[1]; ++j) {
      const GlobalId start = first_slot_[k] + j * count(k, 0);
      auto gap = std::ranges::lower_bound(removed_, start + low[0]);
      for (GlobalId i = low[0]; i < high[0]; ++gap) {
        const bool is_cut = gap != removed_.end() && *gap - start < high[0];
        const GlobalId end = is_cut ? *gap - start : high[0];
        const GlobalId offset = start - (gap - removed_.begin());
        if (end > i) visit({i, j, k}, {offset + i, offset + end});
        if (!is_cut) break;
        i = end + 1;
      }
    }
  }
}

}  // namespace starsem::mesh
