// A batch of degree-4 elements on a CPU, one element in each SIMD lane.
#pragma once

#include <algorithm>
#include <cstring>

#include "codelets/cpu/transpose.hpp"
#include "codelets/elements/degree4.hpp"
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
  void gather(const Field& field, int j, Value* values) const {
    for (int lane = 0; lane < Lanes; ++lane) {
      const LocalId* nodes = opaque(nodes_[lane] + n * j);
      float* own = opaque(reinterpret_cast<float*>(values + n * j) + lane);
#pragma GCC unroll 25
      for (int s = 0; s < plane; ++s) {
        const auto value = field[nodes[point_of(s)]];
        for (int c = 0; c < components_of<Value>; ++c) {
          own[(point_of(s) * components_of<Value> + c) * Lanes] = component(value, c);
        }
      }
    }
  }

  void scatter_add(Real* values, int j, View<float> impulse) const {
    for (int lane = 0; lane < count_; ++lane) {
      const LocalId* nodes = opaque(nodes_[lane] + n * j);
      const float* own = opaque(reinterpret_cast<const float*>(values + n * j) + lane);
#pragma GCC unroll 25
      for (int s = 0; s < plane; ++s) impulse[nodes[point_of(s)]] += own[point_of(s) * Lanes];
    }
  }

  /// The same for a vector field, a node at a time. Nodes pass through a buffer that stays in the
  /// first-level cache.
  void gather(View<const Vec3<float>> field, int j, Vec3<Real>* values) const {
    // Nodes are loaded as four floats, which for the last one would overrun the field.
    const Vec3<float>* last = &field[field.size - 1];
    const Vec3<float> padded_last[2] = {*last, {}};
    alignas(Real) Quad staged[plane][4][Lanes / 4];
    for (int lane = 0; lane < Lanes; ++lane) {
      const LocalId* nodes = opaque(nodes_[lane] + n * j);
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
      transpose_fours(rows);
      values[n * j + point_of(s)] = {rows[0], rows[1], rows[2]};
    }
  }

  /// Adds the points with one j to their nodes.
  void scatter_add(const Vec3<Real>* values, int j, View<Impulse<float>> impulse) const {
    alignas(Real) Quad staged[plane][4][Lanes / 4];
    for (int s = 0; s < plane; ++s) {
      const Vec3<Real>& value = values[n * j + point_of(s)];
      Real rows[4] = {value.x, value.y, value.z, Real{}};
      transpose_fours(rows);
      for (int r = 0; r < 4; ++r) *reinterpret_cast<Real*>(staged[s][r]) = rows[r];
    }
    for (int lane = 0; lane < count_; ++lane) {
      const LocalId* nodes = opaque(nodes_[lane] + n * j);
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
    constexpr int spacing = 64 / sizeof(T);  // neighbouring points mostly share a cache line
    if (count_ < Lanes) return;
    for (int k = 0; k < Lanes; k += spacing) {
      __builtin_prefetch(&field[nodes_[0][step * Lanes + k]], 0, 2);
    }
  }

 private:
  using Quad [[gnu::may_alias]] = Pack<4>;

  /// Otherwise the compiler keeps a table of addresses where constant offsets from one will do.
  template <class T>
  static T* opaque(T* pointer) {
    asm("" : "+r"(pointer));
    return pointer;
  }

  /// Point number `s` of the plane j = 0.
  static constexpr int point_of(int s) { return s % n + s / n * plane; }

  int count_;
  const LocalId* nodes_[Lanes];
};

/// Row i of D, applied to the n values at line[0], line[stride], ….
template <class T>
STARSEM_INLINE T apply_row(const Basis<float>& basis, int i, const T* line, int stride) {
  T sum = basis.derivative[i][0] * line[0];
  for (int l = 1; l < n; ++l) sum += basis.derivative[i][l] * line[l * stride];
  return sum;
}

/// The derivatives of a gathered field along ξ, η and ζ at point (i, j, k).
template <class T>
STARSEM_INLINE Frame<T> derivatives(const Basis<float>& basis, const Vec3<T> (&field)[points],
                                    int i, int j, int k) {
  return {apply_row(basis, i, &field[n * j + plane * k], 1),
          apply_row(basis, j, &field[i + plane * k], n),
          apply_row(basis, k, &field[i + n * j], plane)};
}

}  // namespace starsem::codelets::degree4
