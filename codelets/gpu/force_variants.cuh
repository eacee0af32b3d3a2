// What the host does for the GPU force: it chooses a kernel, prepares its plans, and launches it.
#pragma once

#include "codelets/elements/uniform.hpp"
#include "codelets/gpu/force.cuh"

namespace starsem::codelets {

template <class Operation>
struct ForceKernel {
  Tiling tiling;
  int resident;
  bool can_stop;
  void (*function)(Operation, const Slot*, bool, Progress);

  template <class Middle, class Block = typename Middle::Block>
  static ForceKernel with(int degree) {
    return {Block::tiling_at(degree), resident_blocks(Block::most_threads, Middle::registers),
            has_stops<Operation, Block>, element_force<Operation, Middle>};
  }

  /// Only the commonest kernels are compiled for straight and curved elements apart.
  template <class Compiled>
  static ForceKernel of(const Operation& op) {
    const int degree = op.elements.basis.degree;
    return with_size(Compiled{}, degree, [&]<int N>() {
      if constexpr (InPlanes<Operation> || N == any_size || sizeof op.dt > sizeof(float)) {
        return with<Fluxes<Operation, N, Geometry::either>>(degree);
      } else {
        return op.elements.curved.empty() ? with<Fluxes<Operation, N, Geometry::straight>>(degree)
                                          : with<Fluxes<Operation, N, Geometry::curved>>(degree);
      }
    });
  }
};

/// Slots that are as listed are followed by their trail.
template <class Operation, class Compiled, SlotOrder Order>
Prepared prepare_force(const Operation& op) {
  const auto kernel = ForceKernel<Operation>::template of<Compiled>(op);
  const Tiling tiling = kernel.tiling;
  const auto traits_of = [&](std::size_t element) {
    return (is_uniform(op, element) ? Slot::uniform : 0) |
           (is_affine(op.elements.shape[element]) ? Slot::affine : 0);
  };
  Prepared prepared =
      fill_slots(op.elements.node_of_point, tiling.n - 1, tiling.elements, Order, traits_of);
  if (kernel.can_stop && Order == SlotOrder::as_listed) {
    append_trail(prepared, op.elements.node_of_point, tiling.elements * tiling.points(),
                 batches_per_stop);
    prepared.scratch_bytes =
        gpu::blocks_for(op.elements.size(), tiling.elements) * sizeof(Progress::mark);
  }
  return prepared;
}

/// A launch for each colour.
template <class Operation>
void launch_kernel(const ForceKernel<Operation>& kernel, const Operation& op,
                   const Launch& launch) {
  const SlotNotes notes{launch.notes};
  const Slot* slots = launch.prepared.as<const Slot>().data;
  for (const std::int64_t batches : notes.batches_of_colours()) {
    const Slot* end = slots + batches * kernel.tiling.elements;
    Progress progress{.batches = static_cast<unsigned>(batches)};
    std::size_t blocks = batches;
    if (kernel.can_stop && is_asked_to_advance(op)) {
      // A fluid's batches are short, so more of them pass while one is announced.
      const int percent = components_of<typename Law<Operation>::Value> == 3 ? 110 : 160;
      progress.trail = {reinterpret_cast<const LocalId*>(end)};
      progress.marks = launch.scratch.as<std::uint64_t>().data;
      progress.mark = Progress::new_mark();
      progress.lag = multiprocessors() * kernel.resident * percent / (100 * batches_per_stop);
      blocks = (gpu::blocks_for(batches, batches_per_stop) + progress.lag) * (batches_per_stop + 1);
    }
    launch_early(launch, kernel.function, blocks, kernel.tiling.threads(), op, slots,
                 notes.meets_itself(), progress);
    slots = end;
  }
  if constexpr (MayAdvance<Operation>) {
    if (!kernel.can_stop) reference<Gpu>(op.advance, launch);
  }
}

template <class Case, class Operation>
bool take_case(ForceKernel<Operation>& kernel, const Operation& op, SlotNotes notes) {
  if constexpr (std::is_same_v<typename Case::Operation, Operation>) {
    if (Case::holds(op, notes)) {
      kernel = kernel.template with<typename Case::Middle>(op.elements.basis.degree);
      return true;
    }
  }
  return false;
}

/// The first of the `Cases` that holds gives the kernel. Each has its `Operation`, holds(op,
/// notes), and `Middle`, whose batches must be those of the kernel that it replaces.
template <class Operation, class Compiled, class... Cases>
void launch_force(const Operation& op, const Launch& launch) {
  in_its_form(op, [&]<class Form>(const Form& form) {
    auto kernel = ForceKernel<Form>::template of<Compiled>(form);
    static_cast<void>((take_case<Cases>(kernel, form, SlotNotes{launch.notes}) || ...));
    launch_kernel(kernel, form, launch);
  });
}

/// `ordered` is deterministic, since no two additions of one launch go to the same node.
template <class Operation, class Compiled, class... Cases>
void add_force(Registry& registry) {
  registry.add({.name = "tuned",
                .device = Device::gpu,
                .deterministic = false,
                .takes_curved = true,
                .advances = can_advance && MayAdvance<Operation>},
               launch_force<Operation, Compiled, Cases...>,
               prepare_force<Operation, Compiled, SlotOrder::as_listed>);
  registry.add({.name = "ordered", .device = Device::gpu, .takes_curved = true},
               launch_force<Operation, Compiled, Cases...>,
               prepare_force<Operation, Compiled, SlotOrder::coloured>);
}

}  // namespace starsem::codelets
