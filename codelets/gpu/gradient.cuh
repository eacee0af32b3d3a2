// GPU operations that differentiate a field and leave a result at each point, on the force's
// columns (see columns.cuh).
#pragma once

#include "codelets/elements/gradient.hpp"
#include "codelets/gpu/columns.cuh"

namespace starsem::codelets {

/// A thread's column in the run's elements, taken as they are listed. Columns past the last element
/// mirror its own, and must write nothing to device memory.
struct ListedColumn {
  bool is_real;
  unsigned element;
  const LocalId* nodes;

  template <class Block, class Real>
  __device__ ListedColumn(const Block& block, const Elements<Real>& elements)
      : is_real(block.place() < elements.size()),
        element(is_real ? block.place() : static_cast<unsigned>(elements.size()) - 1),
        nodes(&elements.node_of_point[element * block.tiling().points() + block.in_plane()]) {}

  template <class Block, class Field, class Value>
  __device__ void gather(const Block& block, const Field& field,
                         Value (&values)[Block::capacity]) const {
    block.for_levels([&](int k) { values[k] = field[nodes[k * block.tiling().plane()]]; });
  }
};

template <class Real>
using GradientDegrees = std::conditional_t<std::is_same_v<Real, float>, UsualDegrees, Degrees<4>>;

template <class Real, int N>
inline constexpr int gradient_registers = (N == any_size ? 64 : 21 + 15 * N) * registers_of<Real>;

template <template <class> class Operation, class Real, int N,
          class Block = Columns<Real, Vec3<Real>, N>>
__global__ void STARSEM_LAUNCH_BOUNDS(Block::most_threads,
                                      resident_blocks(Block::most_threads,
                                                      gradient_registers<Real, N>))
    element_gradient(STARSEM_KERNEL_ARGUMENT Operation<Real> op) {
  using Own = Gradient<Operation<Real>>;
  __shared__ typename Block::Shared shared;
  await_turn();
  const Block block(op.elements.basis, shared);
  const ListedColumn column(block, op.elements);

  Vec3<Real> values[Block::capacity];
  Vec3<Real> zeta[Block::capacity];
  column.gather(block, Own::field(op), values);
  block.for_levels([&](int k) { zeta[k] = values[k]; });
  block.differentiate(zeta);

  if (!column.is_real) return;
  for_column_metrics<Geometry::either>(
      block, op.elements, column.element, {op.elements, block, column.element},
      [&](int k, const PointInRun& at, const Metric<Real>& m) {
        Own::commit(op, at, Own::result(m, block.derivatives(k, zeta), values[k]));
      });
}

/// Launches a kernel with a thread for each column of the operation's elements.
template <class Block, class Operation>
void launch_columns(void (*kernel)(Operation), const Operation& op, const Launch& launch) {
  const Tiling tiling = Block::tiling_at(op.elements.basis.degree);
  launch_early(launch, kernel, gpu::blocks_for(op.elements.size(), tiling.elements),
               tiling.threads(), op);
}

template <template <class> class Operation, class Real>
void launch_gradient(const Operation<Real>& op, const Launch& launch) {
  with_size(GradientDegrees<Real>{}, op.elements.basis.degree, [&]<int N>() {
    launch_columns<Columns<Real, Vec3<Real>, N>>(element_gradient<Operation, Real, N>, op, launch);
  });
}

}  // namespace starsem::codelets
