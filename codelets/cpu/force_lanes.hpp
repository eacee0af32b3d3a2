// The CPU force of degree 4, with one element in each SIMD lane.
#pragma once

#include "codelets/cpu/element_lanes.hpp"
#include "codelets/elements/force.hpp"

namespace starsem::codelets::degree4 {

/// As many as fill whole packs.
inline constexpr int padded_points = plane_size(points);
static_assert(padded_points % 16 == 0);

enum class Use : std::uint8_t { derivative, transpose, added_transpose };

/// Applies D to a line, one component at a time, so that it fits in sixteen registers.
template <Use How, class Value>
void apply_line(const Value* from, Value* to, int stride) {
  using T = std::remove_reference_t<decltype(component(*to, 0))>;
#pragma GCC unroll 3
  for (int c = 0; c < components_of<Value>; ++c) {
    T line[n];
    for (int l = 0; l < n; ++l) line[l] = component(from[l * stride], c);
    apply<How != Use::derivative>(line);
#pragma GCC unroll 5
    for (int i = 0; i < n; ++i) {
      T& target = component(to[i * stride], c);
      target = How == Use::added_transpose ? target + line[i] : line[i];
    }
  }
}

/// The stages of the force of the elements from `first` on. They sweep the batch a plane at a time,
/// so that each plane's work stays in the first-level cache.
template <int Lanes, class Operation>
class ForceBatch {
 public:
  using Value = Packed<typename Law<Operation>::Value, Lanes>;

  Value xi[plane];            ///< at one level, the derivative along ξ and then the flux
  Value eta[padded_points];   ///< the field; the same along η; the force
  Value zeta[padded_points];  ///< the same along ζ

  /// Gathers the field, and differentiates it along ζ.
  ForceBatch(const Operation& op, std::size_t first)
      : op_(op),
        own_(op.elements, first),
        next_(op.elements, std::min(first + Lanes, op.elements.size() - 1)),
        later_nodes_(op.elements.node_of_point.data + (first + 2 * Lanes) * points) {
    for (int j = 0; j < n; ++j) {
      own_.gather(Law<Operation>::field(op), j, eta);
      for (int i = 0; i < n; ++i)
        apply_line<Use::derivative>(&eta[i + n * j], &zeta[i + n * j], plane);
    }
  }

  /// Along ξ and η, at level k.
  void differentiate(int k) {
    Value* level = &eta[plane * k];
    for (int j = 0; j < n; ++j) apply_line<Use::derivative>(&level[n * j], &xi[n * j], 1);
    for (int i = 0; i < n; ++i) apply_line<Use::derivative>(&level[i], &level[i], n);
  }

  /// Calls visit(number in the level, point, (ξ, η, ζ), −Δt times its weight).
  template <class Visit>
  void for_level(int k, const Visit& visit) {
    const Basis<float>& basis = op_.elements.basis;
    for (int j = 0; j < n; ++j) {
      for (int i = 0; i < n; ++i) {
        visit(i + n * j, i + n * j + plane * k,
              Vec3<float>{basis.point[i], basis.point[j], basis.point[k]},
              -op_.dt * basis.weight[i] * basis.weight[j] * basis.weight[k]);
      }
    }
  }

  Directions<Value> derivatives(int s, int point) const { return {xi[s], eta[point], zeta[point]}; }

  /// Also asks the cache for a share of what is needed next.
  void put_flux(int s, int point, const Directions<Value>& flux) {
    xi[s] = flux.xi;
    eta[point] = flux.eta;
    zeta[point] = flux.zeta;
    next_.prefetch(Law<Operation>::field(op_), point);
    own_.prefetch(op_.impulse, point);
    __builtin_prefetch(&later_nodes_[point * Lanes], 0, 2);
  }

  /// Turns the fluxes along ξ and η at level k into a force.
  void integrate(int k) {
    Value* level = &eta[plane * k];
    for (int i = 0; i < n; ++i) apply_line<Use::transpose>(&level[i], &level[i], n);
    for (int j = 0; j < n; ++j) apply_line<Use::added_transpose>(&xi[n * j], &level[n * j], 1);
  }

  /// Adds the part along ζ, and the whole to the nodes.
  void scatter() {
    for (int j = 0; j < n; ++j) {
      for (int i = 0; i < n; ++i)
        apply_line<Use::added_transpose>(&zeta[i + n * j], &eta[i + n * j], plane);
      own_.scatter_add(eta, j, op_.impulse);
    }
  }

 private:
  const Operation& op_;
  ElementLanes<Lanes> own_, next_;
  const LocalId* later_nodes_;
};

/// Adds the force of a batch, with flux(point, (ξ, η, ζ), derivatives, weight).
template <int Lanes, class Operation, class Flux>
void add_batch(const Operation& op, std::size_t first, const Flux& flux) {
  ForceBatch<Lanes, Operation> batch(op, first);
  for (int k = 0; k < n; ++k) {
    batch.differentiate(k);
    batch.for_level(k, [&](int s, int point, const Vec3<float>& r, float weight) {
      batch.put_flux(s, point, flux(point, r, batch.derivatives(s, point), weight));
    });
    batch.integrate(k);
  }
  batch.scatter();
}

}  // namespace starsem::codelets::degree4
