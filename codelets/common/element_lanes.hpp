// A batch of degree-4 elements on a CPU, one element in each SIMD lane.
#pragma once

#include <algorithm>
#include <cstring>
#include <utility>

#include "codelets/common/degree4.hpp"
#include "codelets/common/simd.hpp"
#include "starsem/fields.hpp"

namespace starsem::codelets::degree4 {

/// Reorders the reals of `lanes` items into one item of packs.
/// Lanes past `count` repeat the last item.
template <class Item>
void interleave(const Item* items, int count, int lanes, float* packs) {
  constexpr int reals = sizeof(Item) / alignof(float);
  for (int lane = 0; lane < lanes; ++lane) {
    const auto* item = reinterpret_cast<const float*>(items + std::min(lane, count - 1));
    for (int r = 0; r < reals; ++r) packs[r * lanes + lane] = item[r];
  }
}

/// A float or a vector of floats, with a pack in place of each.
template <class Value, int Lanes>
using Packed = std::conditional_t<components_of<Value> == 3, Vec3<Pack<Lanes>>, Pack<Lanes>>;

template <int Lanes>
class ElementLanes {
 public:
  using Real = Pack<Lanes>;

  /// Takes up to `Lanes` elements. Spare lanes repeat the last one, and are never written back.
  ElementLanes(const Elements<float>& elements, std::size_t first)
      : count_(static_cast<int>(std::min<std::size_t>(Lanes, elements.size() - first))) {
    for (int lane = 0; lane < Lanes; ++lane) {
      nodes_[lane] = &elements.node_of_point[(first + std::min(lane, count_ - 1)) * points];
    }
  }

  int count() const { return count_; }

  static Hexahedron<Real> shapes(const Elements<float>& elements, std::size_t first) {
    Hexahedron<Real> shape;
    const int count = static_cast<int>(std::min<std::size_t>(Lanes, elements.size() - first));
    interleave(&elements.shape[first], count, Lanes, reinterpret_cast<float*>(&shape));
    return shape;
  }

  /// Gathers the values field[node] of the points with one j, a float at a time.
  template <class Field, class Value>
  void gather(const Field& field, int j, Value (&values)[points]) const {
    for (int lane = 0; lane < Lanes; ++lane) {
      const LocalId* nodes = nodes_[lane] + n * j;
#pragma GCC unroll 25
      for (int s = 0; s < plane; ++s) {
        const auto value = field[nodes[point_of(s)]];
        for (int c = 0; c < components_of<Value>; ++c) {
          lane_of(component(values[n * j + point_of(s)], c), lane) = component(value, c);
        }
      }
    }
  }

  void scatter_add(Real (&values)[points], int j, View<float> impulse) const {
    for (int lane = 0; lane < count_; ++lane) {
      const LocalId* nodes = nodes_[lane] + n * j;
#pragma GCC unroll 25
      for (int s = 0; s < plane; ++s) {
        impulse[nodes[point_of(s)]] += lane_of(values[n * j + point_of(s)], lane);
      }
    }
  }

  /// The same for a vector field, a node at a time. Nodes pass through a buffer that stays in the
  /// first-level cache.
  void gather(View<const Vec3<float>> field, int j, Vec3<Real> (&values)[points]) const {
    // Nodes are loaded as four floats, which for the last one would overrun the field.
    const Vec3<float>* last = &field[field.size - 1];
    const Vec3<float> padded_last[2] = {*last, {}};
    alignas(Real) Quad staged[plane][4][Lanes / 4];
    for (int lane = 0; lane < Lanes; ++lane) {
      const LocalId* nodes = nodes_[lane] + n * j;
      Quad* slots = &staged[0][lane % 4][lane / 4];
#pragma GCC unroll 25
      for (int s = 0; s < plane; ++s) {
        const Vec3<float>* node = &field[nodes[point_of(s)]];
        std::memcpy(&slots[s * Lanes], node == last ? padded_last : node, sizeof(Quad));
      }
    }
    for (int s = 0; s < plane; ++s) {
      Real rows[4];
      for (int r = 0; r < 4; ++r) rows[r] = *reinterpret_cast<const Real*>(staged[s][r]);
      transpose(rows);
      values[n * j + point_of(s)] = {rows[0], rows[1], rows[2]};
    }
  }

  /// Adds the points with one j to their nodes.
  void scatter_add(const Vec3<Real> (&values)[points], int j, View<Impulse<float>> impulse) const {
    alignas(Real) Quad staged[plane][4][Lanes / 4];
    for (int s = 0; s < plane; ++s) {
      const Vec3<Real>& value = values[n * j + point_of(s)];
      Real rows[4] = {value.x, value.y, value.z, Real{}};
      transpose(rows);
      for (int r = 0; r < 4; ++r) *reinterpret_cast<Real*>(staged[s][r]) = rows[r];
    }
    for (int lane = 0; lane < count_; ++lane) {
      const LocalId* nodes = nodes_[lane] + n * j;
      const Quad* slots = &staged[0][lane % 4][lane / 4];
#pragma GCC unroll 25
      for (int s = 0; s < plane; ++s) {
        *reinterpret_cast<Quad*>(&impulse[nodes[point_of(s)]]) += slots[s * Lanes];
      }
    }
  }

  /// Asks the cache for the share `step` of `points` of this batch's values of a nodal field.
  template <class T>
  void prefetch(View<T> field, int step) const {
    constexpr int spacing = 4;  // neighbouring points mostly share a cache line
    if (count_ < Lanes) return;
    for (int k = 0; k < Lanes; k += spacing) {
      __builtin_prefetch(&field[nodes_[0][step * Lanes + k]], 0, 2);
    }
  }

 private:
  using Quad [[gnu::may_alias]] = Pack<4>;

  static float& lane_of(Real& pack, int lane) { return reinterpret_cast<float*>(&pack)[lane]; }

  /// Point number `s` of the plane j = 0.
  static constexpr int point_of(int s) { return s % n + s / n * plane; }

  /// Within each group of four lanes, picks lanes A to D of a (0 to 3) and b (4 to 7).
  template <int A, int B, int C, int D>
  static Real shuffle(Real a, Real b) {
    return [&]<int... Lane>(std::integer_sequence<int, Lane...>) {
      constexpr int pattern[] = {A, B, C, D};
      return __builtin_shufflevector(
          a, b, (Lane / 4 * 4 + pattern[Lane % 4] % 4 + pattern[Lane % 4] / 4 * Lanes)...);
    }(std::make_integer_sequence<int, Lanes>{});
  }

  /// Transposes the 4×4 matrix in each group of four lanes.
  static void transpose(Real (&rows)[4]) {
    const Real low01 = shuffle<0, 4, 1, 5>(rows[0], rows[1]);
    const Real low23 = shuffle<0, 4, 1, 5>(rows[2], rows[3]);
    const Real high01 = shuffle<2, 6, 3, 7>(rows[0], rows[1]);
    const Real high23 = shuffle<2, 6, 3, 7>(rows[2], rows[3]);
    rows[0] = shuffle<0, 1, 4, 5>(low01, low23);
    rows[1] = shuffle<2, 3, 6, 7>(low01, low23);
    rows[2] = shuffle<0, 1, 4, 5>(high01, high23);
    rows[3] = shuffle<2, 3, 6, 7>(high01, high23);
  }

  int count_;
  const LocalId* nodes_[Lanes];
};

/// The derivatives of a gathered field along ξ, η and ζ at point (i, j, k).
template <class T>
STARSEM_INLINE Frame<T> derivatives(const Basis<float>& basis, const Vec3<T> (&field)[points],
                                    int i, int j, int k) {
  return {apply_row<false>(basis, i, &field[n * j + plane * k], 1),
          apply_row<false>(basis, j, &field[i + plane * k], n),
          apply_row<false>(basis, k, &field[i + n * j], plane)};
}

}  // namespace starsem::codelets::degree4
