// The CPU force of degree 4, with one element in each SIMD lane.
#pragma once

#include "codelets/common/element_lanes.hpp"
#include "codelets/common/force.hpp"

namespace starsem::codelets::degree4 {

enum class Use : std::uint8_t { derivative, transpose, added_transpose };

/// Applies D to a line, one component at a time, so that it fits in sixteen registers.
template <Use How, class Value>
void apply_line(const Basis<float>& basis, const Value* from, Value* to, int stride) {
  using T = std::remove_reference_t<decltype(component(*to, 0))>;
  constexpr bool transposed = How != Use::derivative;
#pragma GCC unroll 3
  for (int c = 0; c < components_of<Value>; ++c) {
    T line[n];
    for (int l = 0; l < n; ++l) line[l] = component(from[l * stride], c);
#pragma GCC unroll 5
    for (int i = 0; i < n; ++i) {
      T& target = component(to[i * stride], c);
      const T row = apply_row<transposed>(basis, i, line, 1);
      target = How == Use::added_transpose ? target + row : row;
    }
  }
}

/// Adds the force of the elements from `first` on, with flux(point, (ξ, η, ζ), derivatives,
/// weight); in curved elements that takes the value in place of (ξ, η, ζ), and gives a Forcing. The
/// batch is swept three times, a plane at a time, so that each plane's work stays in the
/// first-level cache.
template <int Lanes, class Operation, class Flux>
void add_batch(const Operation& op, std::size_t first, const Flux& flux) {
  using Value = Packed<typename Law<Operation>::Value, Lanes>;
  const Basis<float> basis = op.elements.basis;
  const auto field = Law<Operation>::field(op);
  const ElementLanes<Lanes> batch(op.elements, first);
  const ElementLanes<Lanes> next(op.elements, std::min(first + Lanes, op.elements.size() - 1));
  const LocalId* later_nodes = op.elements.node_of_point.data + (first + 2 * Lanes) * points;

  Value values[points];  // the field, and then the force
  Value zeta[points];    // its derivative along ζ, and then the flux
  for (int j = 0; j < n; ++j) {
    batch.gather(field, j, values);
    for (int i = 0; i < n; ++i)
      apply_line<Use::derivative>(basis, &values[i + n * j], &zeta[i + n * j], plane);
  }

  for (int k = 0; k < n; ++k) {
    Value* level = &values[plane * k];
    Value xi[plane];
    [[maybe_unused]] Value direct[ForCurved<Operation> ? plane : 1];  // first the field
    if constexpr (ForCurved<Operation>) std::copy_n(level, plane, direct);
    for (int j = 0; j < n; ++j) apply_line<Use::derivative>(basis, &level[n * j], &xi[n * j], 1);
    for (int i = 0; i < n; ++i) apply_line<Use::derivative>(basis, &level[i], &level[i], n);
    for (int j = 0; j < n; ++j) {
      for (int i = 0; i < n; ++i) {
        const int point = i + n * j + plane * k;
        const Directions<Value> derivatives{xi[i + n * j], values[point], zeta[point]};
        const float weight = -op.dt * basis.weight[i] * basis.weight[j] * basis.weight[k];
        Directions<Value> own;
        if constexpr (ForCurved<Operation>) {
          const Forcing<Value> forcing = flux(point, direct[i + n * j], derivatives, weight);
          own = forcing.flux;
          direct[i + n * j] = forcing.direct;
        } else {
          own = flux(point, Vec3<float>{basis.point[i], basis.point[j], basis.point[k]},
                     derivatives, weight);
        }
        xi[i + n * j] = own.xi;
        values[point] = own.eta;
        zeta[point] = own.zeta;
        next.prefetch(field, point);
        batch.prefetch(op.impulse, point);
        __builtin_prefetch(&later_nodes[point * Lanes], 0, 2);
      }
    }
    for (int i = 0; i < n; ++i) apply_line<Use::transpose>(basis, &level[i], &level[i], n);
    for (int j = 0; j < n; ++j)
      apply_line<Use::added_transpose>(basis, &xi[n * j], &level[n * j], 1);
    if constexpr (ForCurved<Operation>) {
      for (int s = 0; s < plane; ++s) level[s] += direct[s];
    }
  }

  for (int j = 0; j < n; ++j) {
    for (int i = 0; i < n; ++i)
      apply_line<Use::added_transpose>(basis, &zeta[i + n * j], &values[i + n * j], plane);
    batch.scatter_add(values, j, op.impulse);
  }
}

/// Batches that a `prepare` step has interleaved by lane: the shapes, and then `Reals` numbers for
/// each point.
template <int Reals>
struct Batches {
  static constexpr int shape_reals = sizeof(Hexahedron<float>) / sizeof(float);
  static constexpr int element_reals = shape_reals + points * Reals;

  /// item(index) gives the numbers of a point of the run.
  template <class Item>
  static Prepared prepare(const Elements<float>& elements, const Item& item) {
    const int lanes = simd_lanes();
    const std::size_t batches = (elements.size() + lanes - 1) / lanes;
    Prepared prepared{std::vector<std::byte>(batches * lanes * element_reals * sizeof(float))};
    std::vector<decltype(item(0))> items(lanes);
    static_assert(sizeof items[0] == Reals * sizeof(float));
    for (std::size_t first = 0; first < elements.size(); first += lanes) {
      const int count = static_cast<int>(std::min<std::size_t>(lanes, elements.size() - first));
      float* batch = reinterpret_cast<float*>(prepared.data.data()) + first * element_reals;
      interleave(&elements.shape[first], count, lanes, batch);
      for (int point = 0; point < points; ++point) {
        for (int lane = 0; lane < count; ++lane)
          items[lane] = item((first + lane) * points + point);
        interleave(items.data(), count, lanes, batch + (shape_reals + point * Reals) * lanes);
      }
    }
    return prepared;
  }

  /// Adds the force of all batches, with flux(metric, the point's numbers, derivatives, weight).
  template <class Operation, class Flux>
  static void add(const Operation& op, const Launch& launch, const Flux& flux) {
    with_simd([&]<int Lanes>(LaneCount<Lanes>) {
      for (std::size_t first = 0; first < op.elements.size(); first += Lanes) {
        const auto* packs = reinterpret_cast<const Pack<Lanes>*>(
            &launch.prepared.as<const float>()[first * element_reals]);
        Hexahedron<Pack<Lanes>> shape;
        std::memcpy(&shape, packs, sizeof shape);
        add_batch<Lanes>(op, first,
                         [&](int point, const Vec3<float>& r, const auto& du, float weight) {
                           const Pack<Lanes>* own = packs + shape_reals + point * Reals;
                           for (int i = 0; i < Reals; ++i)
                             __builtin_prefetch(own + element_reals + i, 0, 2);
                           return flux(metric(shape, r.x, r.y, r.z), own, du, weight);
                         });
      }
    });
  }
};

}  // namespace starsem::codelets::degree4
