// The GPU force, for every law, degree and precision.
#pragma once

#include "codelets/elements/uniform.hpp"
#include "codelets/gpu/fluxes.cuh"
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

/// A block for each batch of slots, and a thread for each column of points (see columns.cuh).
/// At degree 4 in FP32 it moves, for each element, 112 B of slot and shape, the law's own arrays,
/// and 768 B of displacement and 2048 B of impulse; or in a fluid 256 B and 512 B. An element whose
/// node numbers are like no other's moves 500 B more, and a curved one 5120 B.
template <class Operation, class Middle, class Block = typename Middle::Block>
__global__ void STARSEM_LAUNCH_BOUNDS(Block::most_threads,
                                      resident_blocks(Block::most_threads, Middle::registers))
    element_force(STARSEM_KERNEL_ARGUMENT Operation op, const Slot* __restrict__ slots,
                  bool takes_turns) {
  using Value = typename Block::Value;
  __shared__ typename Block::Shared shared;
  await_turn();
  const Block block(op.elements.basis, shared);
  const Tiling tiling = block.tiling();
  const Slot slot = slots[block.place()];

  const LocalId* numbers =
      &op.elements.node_of_point[slot.model * tiling.points() + block.in_plane()];
  LocalId node[Block::capacity];
  Value column[Block::capacity];
  block.for_levels([&](int k) { node[k] = numbers[k * tiling.plane()] + slot.shift; });
  block.for_levels([&](int k) { column[k] = Law<Operation>::field(op)[node[k]]; });
  if constexpr (components_of<Value> == 3 && !InPlanes<Operation>)
    prefetch_own_nodes(block, node, op.impulse);

  Middle middle(op, block, slots, slot, column);
  block.differentiate(column);
  middle.compute(op, block, slots, slot, column);
  block.integrate(column);
  if constexpr (HasDirectTerm<Operation>)
    block.for_levels([&](int k) { column[k] += middle.direct_term(block, k); });
  add_to_nodes(block, slot, takes_turns, node, column, op.impulse);
}

template <class Operation>
struct ForceKernel {
  Tiling tiling;
  void (*function)(Operation, const Slot*, bool);

  static ForceKernel of(const Operation& op) {
    const int degree = op.elements.basis.degree;
    const auto with = [degree]<int N, Geometry Known>() -> ForceKernel {
      using Middle = Fluxes<Operation, N, Known>;
      return {Middle::Block::tiling_at(degree), element_force<Operation, Middle>};
    };
    return with_size(
        CompiledDegrees<decltype(op.dt), !InPlanes<Operation>>{}, degree, [&]<int N>() {
          if constexpr (InPlanes<Operation> || N == any_size) {
            return with.template operator()<N, Geometry::either>();
          } else {
            return op.elements.curved.empty() ? with.template operator()<N, Geometry::straight>()
                                              : with.template operator()<N, Geometry::curved>();
          }
        });
  }
};

template <class Operation, SlotOrder Order>
Prepared prepare_force(const Operation& op) {
  const int degree = op.elements.basis.degree;
  return fill_slots(op.elements.node_of_point, degree,
                    ForceKernel<Operation>::of(op).tiling.elements, Order,
                    [&](std::size_t element) { return is_uniform(op, element); });
}

/// A launch for each colour.
template <class Operation>
void launch_force(const Operation& op, const Launch& launch) {
  const auto [tiling, function] = ForceKernel<Operation>::of(op);
  const SlotNotes notes{launch.notes};
  const Slot* slots = launch.prepared.as<const Slot>().data;
  for (const std::int64_t batches : notes.batches_of_colours()) {
    launch_early(launch, function, batches, tiling.threads(), op, slots, notes.meets_itself());
    slots += batches * tiling.elements;
  }
}

/// `ordered` is deterministic, since no two additions of one launch go to the same node.
template <class Operation>
void add_force(Registry& registry) {
  registry.add(
      {.name = "tuned", .device = Device::gpu, .deterministic = false, .takes_curved = true},
      launch_force<Operation>, prepare_force<Operation, SlotOrder::as_listed>);
  registry.add({.name = "ordered", .device = Device::gpu, .takes_curved = true},
               launch_force<Operation>, prepare_force<Operation, SlotOrder::coloured>);
}

template <template <class...> class Operation, class... Stored>
void add_forces(Registry& registry) {
  add_force<Operation<float, Stored...>>(registry);
  add_force<Operation<double, Stored...>>(registry);
}

}  // namespace starsem::codelets
