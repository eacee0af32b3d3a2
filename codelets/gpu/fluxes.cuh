// The middle of the GPU force, in which a law turns the derivatives of a batch into its fluxes.
// There are two ways. Either is made before the derivatives, so that its loads overlap them.
#pragma once

#include "codelets/elements/force.hpp"
#include "codelets/elements/slots.hpp"
#include "codelets/gpu/columns.cuh"

namespace starsem::codelets {

/// Asks the L2 cache for items, on a GPU that has one instruction for that.
/// They must begin and end at multiples of 16 bytes.
template <class T>
__device__ void prefetch([[maybe_unused]] View<T> items) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
  asm volatile("cp.async.bulk.prefetch.L2.global [%0], %1;" ::"l"(items.data),
               "r"(static_cast<unsigned>(items.size * sizeof(T))));
#endif
}

/// A kernel may be compiled for one case of a law, whose narrowed() turns some of the arguments
/// into constants. The law's other branches then vanish, and its loads can all start at once.
struct AnyCase {
  template <class Operation>
  __device__ static const Operation& narrowed(const Operation& op) {
    return op;  // NOLINT(bugprone-return-const-ref-from-parameter): a kernel's argument
  }
};

/// Of an element with one material throughout, all threads read that of the first point.
template <class Real>
struct PointInSlot : OnePoint<Real> {
  bool is_uniform;

  __device__ PointInRun of_material() const {
    return {this->at.element, is_uniform ? 0 : this->at.point, this->at.points};
  }
  template <class Item>
  __device__ Pair<Real> material(View<const Item> array, int plane, int planes) const {
    return OnePoint<Real>{of_material()}.load(array, plane, planes);
  }
};

/// What a column keeps of each point: its material, or under a law in planes its value, and then
/// its direct term.
template <class Operation>
struct KeptAtPoint {
  using Type = typename Law<Operation>::template Material<decltype(Operation::dt)>;
};
template <InPlanes Operation>
struct KeptAtPoint<Operation> {
  using Type = typename Law<Operation>::Value;
};

template <class Operation>
__device__ __forceinline__ void prefetch_planes(const Operation& op, const Slot& slot, int points) {
  const auto ask = [&](auto array, int planes, bool is_material) {
    const std::size_t items = planes * plane_size(points);
    const std::size_t used = is_material && slot.is_uniform() ? 16 / sizeof array[0] : items;
    if (!array.empty()) prefetch(array.slice(slot.element * items, used));
  };
  ask(op.elements.curved, metric_planes, /*is_material=*/false);
  Law<Operation>::for_each_array(op, ask);
}

/// Each thread takes its own column.
template <class Operation, int N, Geometry Known, class Case = AnyCase>
class FluxesByColumns {
 public:
  using Own = Law<Operation>;
  using Real = decltype(Operation::dt);
  using Value = typename Own::Value;
  using Block = Columns<Real, Value, N>;
  /// The fewest with which nothing spills.
  static constexpr int registers = N == any_size ? 128
                                                 : (components_of<Value> == 1 ? 26 + 6 * N
                                                    : N <= 5                  ? 40 + 8 * N
                                                                              : 15 + 13 * N) *
                                                       registers_of<Real>;

  __device__ FluxesByColumns(const Operation& op, const Block& block, const Slot& slot,
                             const Value (&values)[Block::capacity])
      : shape_(op.elements, block, slot.element) {
    const Tiling tiling = block.tiling();
    block.for_levels([&](int k) {
      if constexpr (InPlanes<Operation>) {
        kept_[k] = values[k];
      } else {
        const int point = slot.is_uniform() ? 0 : block.in_plane() + k * tiling.plane();
        kept_[k] = Own::material(op, {static_cast<unsigned>(slot.element), point, tiling.points()});
      }
    });
  }

  __device__ __forceinline__ void compute(const Operation& op, const Block& block, const Slot& slot,
                                          Value (&zeta)[Block::capacity]) {
    if (InPlanes<Operation> && !slot.is_real) return;  // It would advance another's state again.
    const Basis<Real>& basis = op.elements.basis;
    const Real weight = -op.dt * basis.weight[block.i()] * basis.weight[block.j()];
    for_column_metrics<Known>(
        block, op.elements, slot.element, shape_,
        [&](int k, const PointInRun& at, const Metric<Real>& m) __attribute__((always_inline)) {
          Directions<Value> flux = block.derivatives(k, zeta);
          if constexpr (InPlanes<Operation>) {
            const Forcing<Value> forcing =
                Own::forcing(Case::narrowed(op), PointInSlot<Real>{{at}, slot.is_uniform()}, m,
                             flux, kept_[k], weight * basis.weight[k]);
            flux = forcing.flux;
            kept_[k] = forcing.direct;
          } else {
            flux = Own::flux(kept_[k], m, flux, weight * basis.weight[k]);
          }
          block.put(xi_sheet, k, flux.xi);
          block.put(eta_sheet, k, flux.eta);
          zeta[k] = flux.zeta;
        },
        slot.is_affine());
  }

  __device__ Value direct_term(const Block& /*block*/, int k) const { return kept_[k]; }

 private:
  ColumnShape<Real> shape_;
  typename KeptAtPoint<Operation>::Type kept_[Block::capacity];
};

/// The threads go through the points in their order, so that arrays in planes move in whole cache
/// lines. With attenuation that is 1.7 times as fast as by columns.
template <class Operation, int N, class Case = AnyCase>
class FluxesByPoints {
 public:
  using Own = Law<Operation>;
  using Real = decltype(Operation::dt);
  using Value = typename Own::Value;
  using Block = Columns<Real, Value, N, HasDirectTerm<Operation> ? 4 : 3>;
  static constexpr int registers = (components_of<Value> == 3 ? 96 : 56) * registers_of<Real>;

  __device__ FluxesByPoints(const Operation& op, const Block& block, const Slot& slot,
                            const Value (&values)[N]) {
    const int e = block.own() / (N * N);
    if (block.in_plane() == 0) {
      batch().slots[e] = slot;
      if (e < ahead) prefetch_planes(op, slot, points);
    }
    constexpr int reals = sizeof(Hexahedron<Real>) / sizeof(Real);
    for (int i = block.in_plane(); i < reals; i += N * N)
      (&batch().shapes[e].centre.x)[i] = (&op.elements.shape[slot.element].centre.x)[i];
    if constexpr (HasDirectTerm<Operation>)
      block.for_levels([&](int k) { block.put(value_sheet, k, values[k]); });
  }

  __device__ __forceinline__ static void compute(const Operation& op, const Block& block,
                                                 const Slot& /*slot*/, Value (&zeta)[N]) {
    block.for_levels([&](int k) { block.put(zeta_sheet, k, zeta[k]); });
    __syncthreads();
#pragma unroll 1
    for (int round = 0; round < N; ++round) {
      const auto [e, point] = block.tiling().point_in_round(block.own(), round);
      if (point == 0 && e + ahead < elements) prefetch_planes(op, batch().slots[e + ahead], points);
      const Slot slot = batch().slots[e];
      if (slot.is_real) compute_point(op, block, slot, e, point);
    }
    __syncthreads();
    block.for_levels([&](int k) { zeta[k] = block.get(zeta_sheet, k); });
  }

  __device__ static Value direct_term(const Block& block, int k) {
    return block.get(value_sheet, k);
  }

 private:
  static constexpr int points = N * N * N, threads = Block::most_threads;
  static constexpr int elements = threads / (N * N);
  /// The elements of one round. Any further ahead, they would not all stay in the cache.
  static constexpr int ahead = (threads + points - 1) / points;

  /// What the points need of their elements, in shared memory.
  struct Batch {
    Hexahedron<Real> shapes[elements];
    Slot slots[elements];
  };
  __device__ static Batch& batch() {
    __shared__ Batch own;
    return own;
  }

  __device__ __forceinline__ static void compute_point(const Operation& op, const Block& block,
                                                       const Slot& slot, int e, int point) {
    const Basis<Real>& basis = op.elements.basis;
    const int i = point % N;
    const int j = point / N % N;
    const int k = point / (N * N);
    const int column = point + (e - k) * N * N;
    const PointInSlot<Real> at{{{static_cast<unsigned>(slot.element), point, points}},
                               slot.is_uniform()};
    const Metric<Real> m = op.elements.curved.empty() ? metric(batch().shapes[e], basis.point[i],
                                                               basis.point[j], basis.point[k])
                                                      : stored_metric(at, op.elements.curved);
    const Directions<Value> derivatives{block.get(xi_sheet, k, column),
                                        block.get(eta_sheet, k, column),
                                        block.get(zeta_sheet, k, column)};
    const Value value = HasDirectTerm<Operation> ? block.get(value_sheet, k, column) : Value{};
    const Forcing<Value> forcing =
        Own::forcing(Case::narrowed(op), at, m, derivatives, value,
                     -op.dt * basis.weight[i] * basis.weight[j] * basis.weight[k]);
    block.put(xi_sheet, k, forcing.flux.xi, column);
    block.put(eta_sheet, k, forcing.flux.eta, column);
    block.put(zeta_sheet, k, forcing.flux.zeta, column);
    if (HasDirectTerm<Operation>) block.put(value_sheet, k, forcing.direct, column);
  }
};

}  // namespace starsem::codelets
