// The middle of the GPU force under a law that filters its unknown.
#pragma once

#include "codelets/gpu/fluxes.cuh"

namespace starsem::codelets {

/// It differentiates the unknown, and then puts the filtered one in its place. The filter goes
/// through the points in their order, and the rest by columns.
template <class Operation, int N, class Case = AnyCase>
class FilteredFluxes {
 public:
  using Own = Law<Operation>;
  using Real = decltype(Operation::dt);
  using Value = typename Own::Value;
  /// It takes the slots of the operation's other form, whose batches must leave room for a third
  /// sheet. Where that changes nothing, it does without.
  using Block =
      Columns<Real, Value, N, N == any_size || (N <= 5 && registers_of<Real> == 1) ? 2 : 3>;
  static constexpr int registers =
      N == any_size ? 128 : (N <= 5 ? 96 : 32 + 13 * N) * registers_of<Real>;

  __device__ __forceinline__ FilteredFluxes(const Operation& op, const Block& block,
                                            const Slot& slot, Value (&values)[Block::capacity])
      : shape_(op.elements, block, slot.element) {
    const Tiling tiling = block.tiling();
    __shared__ Slot slots[Block::most_threads / 4];
    if (block.in_plane() == 0) {
      slots[block.own() / tiling.plane()] = slot;
      prefetch_planes(Case::narrowed(op), slot, tiling.points());
    }
    Value zeta[Block::capacity];
    block.for_levels([&](int k) { zeta[k] = values[k]; });
    block.differentiate(zeta);
    for_metrics(op, block, slot, [&](int k, const PointInRun& /*at*/, const Metric<Real>& m) {
      digest_[k] = Own::digest(m, block.derivatives(k, zeta));
      block.put(xi_sheet, k, values[k]);
    });
    __syncthreads();
    block.for_levels([&](int round) __attribute__((always_inline)) {
      const auto [e, point] = tiling.point_in_round(block.own(), round);
      const int k = point / tiling.plane();
      const int column = point + (e - k) * tiling.plane();
      const Slot own = slots[e];
      if (!own.is_real) return;
      const PointInSlot<Real> at{{{static_cast<unsigned>(own.element), point, tiling.points()}},
                                 own.is_uniform()};
      block.put(xi_sheet, k, Own::filtered(Case::narrowed(op), at, block.get(xi_sheet, k, column)),
                column);
    });
    __syncthreads();
    block.for_levels([&](int k) { values[k] = block.get(xi_sheet, k); });
  }

  __device__ __forceinline__ void compute(const Operation& op, const Block& block, const Slot& slot,
                                          Value (&zeta)[Block::capacity]) {
    if (!slot.is_real) return;
    const Basis<Real>& basis = op.elements.basis;
    const Real weight = -op.dt * basis.weight[block.i()] * basis.weight[block.j()];
    for_metrics(op, block, slot, [&](int k, const PointInRun& at, const Metric<Real>& m) {
      const Directions<Value> flux =
          Own::forcing(Case::narrowed(op), PointInSlot<Real>{{at}, slot.is_uniform()}, m,
                       block.derivatives(k, zeta), digest_[k], weight * basis.weight[k])
              .flux;
      block.put(xi_sheet, k, flux.xi);
      block.put(eta_sheet, k, flux.eta);
      zeta[k] = flux.zeta;
    });
  }

 private:
  template <class Visit>
  __device__ __forceinline__ void for_metrics(const Operation& op, const Block& block,
                                              const Slot& slot, const Visit& visit) const {
    for_column_metrics<Geometry::straight>(block, op.elements, slot.element, shape_, visit,
                                           slot.is_affine());
  }

  ColumnShape<Real> shape_;
  Real digest_[Block::capacity];
};

template <class Operation, int N, Geometry Known>
using Fluxes = std::conditional_t<
    Filters<Operation>, FilteredFluxes<Operation, N>,
    std::conditional_t<InPlanes<Operation> && N != any_size, FluxesByPoints<Operation, N>,
                       FluxesByColumns<Operation, N, Known>>>;

}  // namespace starsem::codelets
