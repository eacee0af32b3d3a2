#include "codelets/cpu/plain_nodes.hpp"

#include <algorithm>

#include "codelets/cpu/simd.hpp"
#include "codelets/elements/plain_nodes.hpp"

namespace starsem::codelets {
namespace {

/// A loop for each array that is written. So the nodes move alike, whatever else is saved.
template <bool Extrapolates, class Real, class Value>
void update_piece(const UpdatePlain<Real, Value>& op, std::size_t first, std::size_t count) {
  const auto motion_at = [op](std::size_t node) -> PlainMotion<Real, Value> {
    if constexpr (Extrapolates) {
      return {
          extrapolated<Real>(op.momentum_at(node), op.past.previous[node], op.past.oldest[node]),
          op.inverse_mass_at(node), op.dt};
    } else {
      return {Real{1} * op.momentum_at(node), op.inverse_mass_at(node), op.dt};
    }
  };
  const auto write = [=](View<Value> array, const auto& item) {
    if (array.empty()) return;
    for_each_simd(
        count, [=](std::size_t i) { assign(array[first + i], item(first + i, array[first + i])); });
  };
  if (!op.saved_value.empty()) std::copy_n(&op.value[first], count, &op.saved_value[first]);
  write(op.value, [=](std::size_t node, const Value& old) { return motion_at(node).moved(old); });
  write(op.saved_momentum,
        [op](std::size_t node, const Value& /*old*/) { return Real{1} * op.momentum_at(node); });
  write(op.saved_velocity,
        [=](std::size_t node, const Value& /*old*/) { return motion_at(node).velocity(); });
  write(op.saved_acceleration,
        [=](std::size_t node, const Value& old) { return motion_at(node).acceleration(old); });
}

template <class Real, class Value>
void update_from(const UpdatePlain<Real, Value>& op, std::size_t first, std::size_t most) {
  const std::size_t count = std::min(most, op.impulse.size - first);
  op.past.previous.empty() ? update_piece<false>(op, first, count)
                           : update_piece<true>(op, first, count);
}

/// Successive tiles go together.
template <class Real, class Value, class Takes>
void update_tiles(const UpdatePlain<Real, Value>& op, View<const LocalId> tiles,
                  const Takes& takes) {
  for (std::size_t i = 0; i < tiles.size; ++i) {
    if (!takes(tiles[i])) continue;
    const std::size_t first = tiles[i];
    while (i + 1 < tiles.size && tiles[i + 1] == tiles[i] + 1 && takes(tiles[i + 1])) ++i;
    update_from(op, first * tile_nodes, (tiles[i] + 1 - first) * tile_nodes);
  }
}

}  // namespace

template <class Real, class Value>
void update_in_lanes(const UpdatePlain<Real, Value>& op) {
  if (!op.tiles.empty()) return update_tiles(op, op.tiles, [](LocalId /*tile*/) { return true; });
  constexpr std::size_t piece = 4096;
  for (std::size_t left = (op.impulse.size + piece - 1) / piece; left > 0; --left)
    update_from(op, (left - 1) * piece, piece);
}

template <class Real, class Value>
void advance_in_lanes(const Advance<Real, Value>& advance, View<const LocalId> tiles) {
  update_tiles(advance.update, tiles, [&](LocalId tile) { return advance.takes(tile); });
}

template void update_in_lanes(const UpdatePlain<float, float>&);
template void advance_in_lanes(const Advance<float, float>&, View<const LocalId>);
template void update_in_lanes(const UpdatePlain<float, Vec3<float>>&);
template void advance_in_lanes(const Advance<float, Vec3<float>>&, View<const LocalId>);
template void update_in_lanes(const UpdatePlain<double, double>&);
template void advance_in_lanes(const Advance<double, double>&, View<const LocalId>);
template void update_in_lanes(const UpdatePlain<double, Vec3<double>>&);
template void advance_in_lanes(const Advance<double, Vec3<double>>&, View<const LocalId>);

}  // namespace starsem::codelets
