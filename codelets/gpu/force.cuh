// The GPU force, for every law, degree and precision.
#pragma once

#include "codelets/elements/uniform.hpp"
#include "codelets/gpu/advance.cuh"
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
    prefetch</*Once=*/false>(array.slice(first, cube));
}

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
  const bool advances = can_advance && progress.marks != nullptr;
  const unsigned stop = blockIdx.x / (batches_per_stop + 1);
  const unsigned batch = advances ? blockIdx.x - stop : blockIdx.x;
  if constexpr (can_advance && MayAdvance<Operation>) {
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

template <class M> struct XReg : M { using M::M; static constexpr int registers = M::registers + 8; };
template <class Operation>
struct ForceKernel {
  Tiling tiling;
  int resident;
  void (*function)(Operation, const Slot*, bool, Progress);

  static ForceKernel of(const Operation& op) {
    const int degree = op.elements.basis.degree;
    const auto with = [degree]<int N, Geometry Known>() -> ForceKernel {
      using Middle = Fluxes<Operation, N, Known>;
      return {Middle::Block::tiling_at(degree),
              resident_blocks(Middle::Block::most_threads, Middle::registers),
              element_force<Operation, Middle>};
    };
    return with_size(
        CompiledDegrees<decltype(op.dt), !InPlanes<Operation>>{}, degree, [&]<int N>() {
          if constexpr (InPlanes<Operation> || N == any_size || sizeof op.dt > sizeof(float)) {
            return with.template operator()<N, Geometry::either>();
          } else {
        if constexpr (N == 5) { static const bool X = getenv("X_REG"); using M = XReg<Fluxes<Operation, N, Geometry::straight>>; if (X) return ForceKernel{M::Block::tiling_at(degree), resident_blocks(125, M::registers), element_force<Operation, M>}; }
        return op.elements.curved.empty() ? with.template operator()<N, Geometry::straight>()
                                              : with.template operator()<N, Geometry::curved>();
          }
        });
  }
};

/// Slots that are as listed are followed by their trail.
template <class Operation, SlotOrder Order>
Prepared prepare_force(const Operation& op) {
  const Tiling tiling = ForceKernel<Operation>::of(op).tiling;
  Prepared prepared = fill_slots(
      op.elements.node_of_point, tiling.n - 1, tiling.elements, Order, [&](std::size_t element) {
        return (is_uniform(op, element) ? Slot::uniform : 0) |
               (is_affine(op.elements.shape[element]) ? Slot::affine : 0);
      });
  if (can_advance && Order == SlotOrder::as_listed) {
    const std::vector<LocalId> trail =
        plan_trail(op.elements.node_of_point, tiling.elements * tiling.points(), batches_per_stop);
    const auto bytes = view_of(trail).as<const std::byte>();
    prepared.data.insert(prepared.data.end(), bytes.begin(), bytes.end());
    prepared.scratch_bytes =
        gpu::blocks_for(op.elements.size(), tiling.elements) * sizeof(Progress::mark);
  }
  return prepared;
}

/// A launch for each colour.
template <class Operation>
void launch_kernel(const ForceKernel<Operation>& kernel, const Operation& op, const Launch& launch) {
  const auto [tiling, resident, function] = kernel;
  const SlotNotes notes{launch.notes};
  const Slot* slots = launch.prepared.as<const Slot>().data;
  for (const std::int64_t batches : notes.batches_of_colours()) {
    const Slot* end = slots + batches * tiling.elements;
    Progress progress{.batches = static_cast<unsigned>(batches)};
    std::size_t blocks = batches;
    if (is_asked_to_advance(op)) {
      // A fluid's batches are short, so more of them pass while one is announced.
      static const int X = getenv("X_LAG") ? atoi(getenv("X_LAG")) : 0;
      const int percent = X ? X : components_of<typename Law<Operation>::Value> == 3 ? 110 : 150;
      progress.trail = {reinterpret_cast<const LocalId*>(end)};
      progress.marks = launch.scratch.as<std::uint64_t>().data;
      progress.mark = Progress::new_mark();
      progress.lag = multiprocessors() * resident * percent / (100 * batches_per_stop);
      blocks = (gpu::blocks_for(batches, batches_per_stop) + progress.lag) * (batches_per_stop + 1);
    }
    launch_early(launch, function, blocks, tiling.threads(), op, slots, notes.meets_itself(),
                 progress);
    slots = end;
  }
}

template <class Operation>
void launch_force(const Operation& op, const Launch& launch) {
  launch_kernel(ForceKernel<Operation>::of(op), op, launch);
}

/// `ordered` is deterministic, since no two additions of one launch go to the same node.
template <class Operation>
void add_force(Registry& registry) {
  registry.add({.name = "tuned",
                .device = Device::gpu,
                .deterministic = false,
                .takes_curved = true,
                .advances = can_advance && MayAdvance<Operation>},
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
