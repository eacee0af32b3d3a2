#include <algorithm>

#include "codelets/cpu/simd.hpp"
#include "codelets/elements/plain_nodes.hpp"
#include "codelets/registry/builtin.hpp"

namespace starsem::codelets::plain_updates {
namespace {

/// Member by member, because a loop that copies whole structs is not vectorised.
template <class Value>
void store(Value& to, const Value& from) {
  if constexpr (std::is_floating_point_v<Value>) {
    to = from;
  } else {
    to.x = from.x;
    to.y = from.y;
    to.z = from.z;
  }
}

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
        count, [=](std::size_t i) { store(array[first + i], item(first + i, array[first + i])); });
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

/// One node per lane, in pieces that stay in the cache. It sweeps backwards, so that it starts on
/// what the force left there.
template <class Real, class Value>
void update(const UpdatePlain<Real, Value>& op, const Launch& /*launch*/) {
  const auto update_from = [&](std::size_t first, std::size_t most) {
    const std::size_t count = std::min(most, op.impulse.size - first);
    op.past.previous.empty() ? update_piece<false>(op, first, count)
                             : update_piece<true>(op, first, count);
  };
  for (const std::size_t tile : op.tiles) update_from(tile * tile_nodes, tile_nodes);
  constexpr std::size_t piece = 4096;
  for (std::size_t left = op.tiles.empty() ? (op.impulse.size + piece - 1) / piece : 0; left > 0;
       --left)
    update_from((left - 1) * piece, piece);
}

const Registration registration([](Registry& registry) {
  registry.add({.name = "tuned"}, update<float, Vec3<float>>);
  registry.add({.name = "tuned"}, update<double, Vec3<double>>);
  registry.add({.name = "tuned"}, update<float, float>);
  registry.add({.name = "tuned"}, update<double, double>);
});

}  // namespace
}  // namespace starsem::codelets::plain_updates
