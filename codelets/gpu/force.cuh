// The GPU force, for every law, degree and precision.
#pragma once

#include "codelets/gpu/advance.cuh"
#include "codelets/gpu/filtered_fluxes.cuh"
#include "codelets/gpu/sink.cuh"

namespace starsem::codelets {

/// A block's numbering gives each element a run of at most a cube of nodes, around its centre.
template <class Block, class Node>
__device__ void prefetch_own_nodes(const Block& block, const LocalId (&node)[Block::capacity],
                                   View<Node> array) {
  const int degree = block.n() - 1;
  const int centre = block.n() / 2;
  const int cube = degree * degree * degree;
  const LocalId first = node[centre] - (centre - 1) * (1 + degree + degree * degree);
  if (block.in_plane() == centre * (block.n() + 1) && first >= 0 &&
      static_cast<std::size_t>(first) + cube <= array.size)
    prefetch(array.slice(first, cube));
}

template <class Operation, class Block>
inline constexpr bool has_stops = can_advance && MayAdvance<Operation> && Block::has_fixed_size;

/// A block for each batch of slots, and a thread for each column of points (see columns.cuh).
/// At degree 4 in FP32 it moves, for each element, 112 B of slot and shape, the law's own arrays,
/// and 768 B of displacement and 2048 B of impulse; or in a fluid 256 B and 512 B. An element whose
/// node numbers are like no other's moves 500 B more, and a curved one 5120 B.
template <class Operation, class Middle, class Block = typename Middle::Block>
__global__ void STARSEM_LAUNCH_BOUNDS(Block::most_threads,
                                      resident_blocks(Block::most_threads, Middle::registers))
    element_force(STARSEM_KERNEL_ARGUMENT Operation op, const Slot* __restrict__ slots,
                  bool takes_turns, STARSEM_KERNEL_ARGUMENT Progress progress) {
  using Value = typename Block::Value;
  __shared__ typename Block::Shared shared;
  await_turn();
  const bool advances = has_stops<Operation, Block> && progress.marks != nullptr;
  const unsigned stop = blockIdx.x / (batches_per_stop + 1);
  const unsigned batch = advances ? blockIdx.x - stop : blockIdx.x;
  if constexpr (has_stops<Operation, Block>) {
    if (advances && blockIdx.x % (batches_per_stop + 1) == batches_per_stop) {
      if (stop >= progress.lag)
        advance_stop<Middle::registers>(op.advance, progress, stop - progress.lag,
                                        reinterpret_cast<LocalId*>(&shared));
      return;
    }
  }
  if (batch >= progress.batches) return;

  const Block block(op.elements.basis, shared, batch);
  const Tiling tiling = block.tiling();
  const Slot slot = slots[block.place()];

  const LocalId* numbers =
      &op.elements.node_of_point[slot.model * tiling.points() + block.in_plane()];
  LocalId node[Block::capacity];
  Value column[Block::capacity];
  block.for_levels([&](int k) { node[k] = numbers[k * tiling.plane()] + slot.shift; });
  block.for_levels([&](int k) { column[k] = Law<Operation>::field(op)[node[k]]; });
  if constexpr (components_of<Value> == 3) prefetch_own_nodes(block, node, op.impulse);

  Middle middle(op, block, slot, column);
  block.differentiate(column);
  middle.compute(op, block, slot, column);
  block.integrate(column);
  if constexpr (HasDirectTerm<Operation>)
    block.for_levels([&](int k) { column[k] += middle.direct_term(block, k); });
  add_to_nodes(block, slot, takes_turns, node, column, op.impulse);
  if (advances) progress.announce(batch);
}

}  // namespace starsem::codelets
