// The CPU force of any law, degree and precision.
//
// A batch has an element in each SIMD lane. It is gathered, differentiated, turned into fluxes by
// the law, integrated and scattered. Only the law's part is compiled here, and for no one degree.
#pragma once

#include "codelets/cpu/adjacent_points.hpp"
#include "codelets/cpu/batches.hpp"
#include "codelets/cpu/element_metrics.hpp"
#include "codelets/cpu/plain_nodes.hpp"
#include "codelets/elements/force.hpp"
#include "codelets/elements/trail.hpp"
#include "codelets/elements/uniform.hpp"

namespace starsem::codelets {

/// Between two stops of the trail, at which it updates nodes if it is asked to.
inline constexpr std::size_t lane_batches_per_stop = 2;

template <class Operation, class T>
class ForceLoop {
 public:
  using Own = Law<Operation>;
  using Real = NumberOf<T>;
  static constexpr int lanes = lanes_of<T>;
  static constexpr int components = components_of<typename Own::Value>;
  using Value = std::conditional_t<components == 3, Vec3<T>, T>;

  explicit ForceLoop(const Operation& op) : op_(op) {}

  void run(const Launch& launch) {
    const auto record = [&](std::size_t b) {
      return launch.prepared.slice(launch.notes[b], launch.notes[b + 1] - launch.notes[b]);
    };
    const auto batch_at = [&](std::size_t b) -> const Batch& {
      return *reinterpret_cast<const Batch*>(record(b).data);
    };
    BatchField<Real> field(n_ - 1, components, HasDirectTerm<Operation>);
    BatchField<Real> unfiltered =
        Filters<Operation>
            ? BatchField<Real>(n_ - 1, components, /*keeps_values=*/false, /*slot=*/1)
            : field;
    Lookahead& ahead = field.ahead;
    [[maybe_unused]] const auto packs = point_packs();
    for (std::size_t b = 0; b * lanes < op_.elements.size(); ++b) {
      const Batch& batch = batch_at(b);
      ahead.clear();
      ahead.add(record(b + 1));
      if constexpr (InPlanes<Operation>) look_ahead(ahead, batch, (b + 1) * lanes);
      const std::size_t lines = std::size_t{6} * n_ * n_ * components;
      field.bytes_per_line = std::min<std::size_t>(cache_line / 2, ahead.bytes() / lines + 1);
      const std::size_t rest =
          ahead.bytes() - std::min(ahead.bytes(), lines * field.bytes_per_line);
      next_nodes_ = batch.view<LocalId>(batch.next_nodes);

      gather(batch.rows(), Own::field(op_).data, unfiltered.values);
      if constexpr (Filters<Operation>) filter(batch, b * lanes, unfiltered, field);
      if constexpr (InPlanes<Operation>) {
        by_points(batch, b * lanes, field, unfiltered, packs, rest);
      } else {
        by_elements(batch, field, rest);
      }
      scatter_add(batch.rows(), field.values, op_.impulse.data);
      if constexpr (MayAdvance<Operation>) advance_after(b, launch);
    }
  }

 private:
  void advance_after(std::size_t b, const Launch& launch) const {
    const bool stops =
        (b + 1) % lane_batches_per_stop == 0 || (b + 1) * lanes >= op_.elements.size();
    if (!stops || op_.advance.empty()) return;
    const Trail trail{reinterpret_cast<const LocalId*>(&launch.prepared[launch.notes.end()[-1]])};
    advance_in_lanes(op_.advance, trail.tiles(b / lane_batches_per_stop));
  }

  auto point_packs() const {
    if constexpr (InPlanes<Operation>) {
      return PointPacks<T>(op_.elements.basis, -op_.dt);
    } else {
      return nullptr;
    }
  }

  /// So many bytes in whole cache lines, shared among some iterations.
  static std::size_t share_of(std::size_t bytes, int iterations) {
    return (bytes + iterations * cache_line - 1) / (iterations * cache_line) * cache_line;
  }

  /// One pack of points' share of the next batch's nodes.
  void prefetch_nodes() {
    constexpr int count = std::max<int>(1, lanes * sizeof op_.impulse[0] / cache_line);
    static_assert(Batch::nodes_at_once % count == 0);
    if (next_nodes_.empty()) return;
    for (int i = 0; i < count; ++i) {
      prefetch(&Own::field(op_)[next_nodes_[i]]);
      prefetch(&op_.impulse[next_nodes_[i]]);
    }
    next_nodes_ = next_nodes_.last(next_nodes_.size - count);
  }

  /// A law without a state keeps its elements in the lanes. It takes one level at a time if all of
  /// them would not stay in the first-level cache. `rest` is the bytes that are left to prefetch.
  void by_elements(const Batch& batch, BatchField<Real>& field, std::size_t rest) {
    const int levels = points_ * int{sizeof(Value)} <= 8192 ? n_ : 1;
    const T* shape = batch.view<T>(batch.shape).data;
    const std::size_t share = share_of(rest, n_ * n_);
    field.differentiate_zeta();
    for (int k = 0; k < n_; k += levels) {
      field.differentiate_levels(k, levels);
      if (batch.mapping == Mapping::trilinear) {
        Metric<T> spilled[max_degree + 1];
        level_fluxes(batch, field, k, levels, share,
                     [&](int j, int level) { return trilinear_row(shape, j, level, spilled); });
      } else {
        const int stride = batch.mapping == Mapping::affine ? 0 : 2 * metric_planes;
        level_fluxes(batch, field, k, levels, share, [&](int j, int level) {
          return StoredRow<T>(shape + (level * n_ + j) * n_ * stride, stride);
        });
      }
      field.integrate_levels(k, levels);
    }
    field.integrate_zeta();
  }

  /// Sixteen registers do not hold both a row's tangents and a solid's flux, so then the row's
  /// metrics are worked out first.
  auto trilinear_row(const T* shape, int j, int k, Metric<T>* spilled) const {
    const Basis<Real>& basis = op_.elements.basis;
    if constexpr (components == 1 || sizeof(T) == 64) {
      return TrilinearRow<T>(of_packs<Hexahedron<T>>([&](int i) { return shape[i]; }),
                             basis.point[j], basis.point[k]);
    } else {
      find_row_metrics(shape, basis, j, k, spilled);
      return StoredRow<T>(reinterpret_cast<const T*>(spilled), 2 * metric_planes);
    }
  }

  template <class Metrics>
  void level_fluxes(const Batch& batch, BatchField<Real>& field, int first, int levels,
                    std::size_t share, const Metrics& row_at) {
    using Material = typename Own::template Material<T>;
    const Basis<Real>& basis = op_.elements.basis;
    const T* materials = batch.view<T>(batch.material).data;
    const int stride = batch.is_uniform ? 0 : count_in<Material, T>;
    int point = first * n_ * n_;
    auto* xi = reinterpret_cast<Value*>(field.xi);
    auto* eta = reinterpret_cast<Value*>(field.eta) + point;
    auto* zeta = reinterpret_cast<Value*>(field.zeta) + point;
    for (int k = first; k < first + levels; ++k) {
      for (int j = 0; j < n_; ++j) {
        auto metric_at = row_at(j, k);
        const Real weight = -op_.dt * basis.weight[j] * basis.weight[k];
        field.ahead.fetch(share);
        for (int i = 0; i < n_; ++i, ++point, ++xi, ++eta, ++zeta) {
          const Directions<Value> flux = Own::flux(
              of_packs<Material>([&](int r) { return materials[point * stride + r]; }),
              metric_at(i, basis.point[i]), directions(*xi, *eta, *zeta), weight * basis.weight[i]);
          store_packs<T>(*xi, flux.xi);
          store_packs<T>(*eta, flux.eta);
          store_packs<T>(*zeta, flux.zeta);
          prefetch_nodes();
        }
      }
    }
  }

  /// The next batch is taken to be of the same kind as this one.
  void look_ahead(Lookahead& ahead, const Batch& batch, std::size_t first) const {
    if (first >= op_.elements.size()) return;
    const std::size_t count = std::min<std::size_t>(lanes, op_.elements.size() - first);
    const std::size_t plane = plane_size(points_);
    const auto add = [&](auto array, int planes, bool is_material) {
      if (array.empty()) return;
      const auto own = array.slice(first * planes * plane, count * planes * plane);
      if (!is_material || !batch.is_uniform) return ahead.add(own);
      for (std::size_t i = 0; i < own.size; i += plane) prefetch(&own[i]);
    };
    Own::for_each_array(op_, add);
    if (batch.mapping == Mapping::curved) add(op_.elements.curved, metric_planes, false);
    if (batch.mapping == Mapping::trilinear) ahead.add(op_.elements.shape.slice(first, count));
  }

  AdjacentPoints<T> pack_at(const Batch& batch, std::size_t element, int point) const {
    return {{element, point, points_}, std::min(lanes, points_ - point), batch.is_uniform};
  }

  /// It leaves the derivatives of the unknown itself in `unfiltered`.
  void filter(const Batch& batch, std::size_t first, BatchField<Real>& unfiltered,
              BatchField<Real>& field) const {
    Value values[lanes];
    for (int point = 0; point < points_; point += lanes) {
      unfiltered.to_points(unfiltered.values, point, reinterpret_cast<Real*>(values));
#pragma GCC unroll 1
      for (int e = 0; e < batch.count; ++e)
        store_packs<T>(values[e], Own::filtered(op_, pack_at(batch, first + e, point), values[e]));
      field.from_points(reinterpret_cast<const Real*>(values), point, field.values);
    }
    unfiltered.differentiate();
  }

  /// A law in planes gets adjacent points in the lanes. Their weights differ, so it is given 1.
  void by_points(const Batch& batch, std::size_t first, BatchField<Real>& field,
                 const BatchField<Real>& unfiltered, const PointPacks<T>& packs, std::size_t rest) {
    const Real* affine = batch.view<Real>(batch.shape).data;
    const std::size_t share = share_of(rest, (points_ + lanes - 1) / lanes * batch.count);
    field.differentiate();
    FieldAtPoints<Value, lanes> own;
    Metric<T> metrics[lanes];
    [[maybe_unused]] T digests[lanes];
    for (int e = 0; batch.mapping == Mapping::affine && e < batch.count; ++e) {
      for (int i = 0; i < 2 * metric_planes; ++i)
        reinterpret_cast<T*>(&metrics[e])[i] = broadcast<T>(affine[i * lanes + e]);
    }
    for (int point = 0; point < points_; point += lanes) {
      AdjacentPoints<T> at = pack_at(batch, first, point);
      if (batch.mapping != Mapping::affine)
        packs.find_metrics(op_.elements, batch.mapping == Mapping::curved, at, batch.count,
                           metrics);
      if constexpr (Filters<Operation>) {
        own.load(unfiltered, point);
        for (int e = 0; e < batch.count; ++e)
          digests[e] = Own::digest(metrics[e], own.derivatives(e));
      }
      own.load(field, point);
      for (int e = 0; e < batch.count; ++e, ++at.first.element) {
        asm("" : "+r"(at.first.element));  // Or else each array gets a counter, on the stack.
        field.ahead.fetch(share);
        prefetch_nodes();
        const auto value = [&] {
          if constexpr (Filters<Operation>) {
            return digests[e];
          } else {
            return HasDirectTerm<Operation> ? own.values[e] : Value{};
          }
        };
        const auto [flux, direct] =
            Own::forcing(op_, at, metrics[e], own.derivatives(e), value(), Real{1});
        const T weight = packs.weight(point);
        store_packs<T>(own.xi[e], weight * flux.xi);
        store_packs<T>(own.eta[e], weight * flux.eta);
        store_packs<T>(own.zeta[e], weight * flux.zeta);
        if constexpr (HasDirectTerm<Operation>) store_packs<T>(own.values[e], weight * direct);
      }
      own.store(field, point);
    }
    field.integrate();
  }

  const Operation op_;  // No store can alias a copy.
  const int n_ = op_.elements.basis.size();
  const int points_ = n_ * n_ * n_;
  View<const LocalId> next_nodes_;
};

template <class Operation>
void force_in_lanes(const Operation& op, const Launch& launch) {
  in_its_form(op, [&]<class Form>(const Form& form) {
    with_packs<decltype(op.dt)>(
        [&]<class T>(const T& /*zero*/) { ForceLoop<Form, T>(form).run(launch); });
  });
}

/// With Mapping::curved as the `Least`, a law without a state reads all its metrics from memory.
template <class Operation, Mapping Least = Mapping::affine>
Prepared prepare_lanes(const Operation& op) {
  using Real = decltype(op.dt);
  BatchContent<Real> content{.nodes_per_cache_line = cache_line / sizeof op.impulse[0],
                             .is_uniform = [&](std::size_t e) { return is_uniform(op, e); },
                             .least_mapping = Least};
  if constexpr (!InPlanes<Operation>) {
    constexpr int reals = count_in<typename Law<Operation>::template Material<Real>, Real>;
    content.material_reals = reals;
    content.material = [&](std::size_t e, int count, Real* to) {
      for (PointInRun at{e, 0, op.elements.basis.points_per_element()}; at.point < count;
           ++at.point) {
        const auto material = Law<Operation>::material(op, at);
        std::memcpy(to + at.point * reals, &material, sizeof material);
      }
    };
  }
  Prepared prepared = prepare_batches(op.elements, content);
  append_trail(prepared, op.elements.node_of_point,
               std::size_t{1} * lanes_for<Real>() * op.elements.basis.points_per_element(),
               lane_batches_per_stop);
  return prepared;
}

/// Enters the `tuned` CPU variants of some forces.
template <class... Operations>
void add_forces_in_lanes(Registry& registry) {
  (registry.add({.name = "tuned", .takes_curved = true, .advances = MayAdvance<Operations>},
                force_in_lanes<Operations>, prepare_lanes<Operations>),
   ...);
}

}  // namespace starsem::codelets
