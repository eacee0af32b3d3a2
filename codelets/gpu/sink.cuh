// The end of the GPU force, in which a batch adds the terms of its points to their nodes.
#pragma once

#include "codelets/elements/slots.hpp"
#include "codelets/gpu/columns.cuh"

namespace starsem::codelets {

/// Whether one atomic instruction adds a whole value.
template <class Value>
inline constexpr bool is_one_atomic = components_of<Value> == 1;
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
template <>
inline constexpr bool is_one_atomic<Vec3<float>> = true;
#endif

/// Sums the two sides of each face at which elements of the batch meet. The nodes of such a face
/// lie far apart in memory, so their atomics would cost the most. Returns whether this thread has
/// terms left to add.
template <class Block, class Value>
__device__ bool join_faces(const Block& block, const Slot& slot, Value (&terms)[Block::capacity]) {
  const bool gives = slot.meets_previous && block.i() == 0;
  if (gives) block.for_levels([&](int k) { block.put(xi_sheet, k, terms[k]); });
  __syncthreads();
  if (slot.meets_next && block.i() == block.n() - 1) {
    const int giver = block.own() + block.tiling().plane() - block.i();
    block.for_levels([&](int k) { terms[k] += block.get(xi_sheet, k, giver); });
  }
  return slot.is_real && !gives;
}

/// Neighbouring threads take the components of one node, which so reach the cache as one request.
template <class Block, class Real>
__device__ void add_by_components(const Block& block, bool adds,
                                  const LocalId (&node)[Block::capacity],
                                  const Vec3<Real> (&terms)[Block::capacity],
                                  View<Impulse<Real>> impulse) {
  using Bits = std::conditional_t<sizeof(Real) == sizeof(LocalId), LocalId, std::int64_t>;
  block.for_levels([&](int k) {
    if (adds) block.put(xi_sheet, k, terms[k]);
    block.put(eta_sheet, k, {0, 0, __builtin_bit_cast(Real, Bits{adds ? node[k] : -1})});
  });
  __syncthreads();
  for (int third = 0; third < 3; ++third) {
    const int index = block.own() + third * block.tiling().threads();
    const int column = index / 3;
    const int c = index % 3;
    block.for_levels([&](int k) {
      const Real bits = block.shared.get(block.item(eta_sheet, column, k), 2);
      const auto own = static_cast<LocalId>(__builtin_bit_cast(Bits, bits));
      if (own < 0) return;
      gpu::atomic_add((&impulse[own].sum.x)[c],
                      block.shared.get(block.item(xi_sheet, column, k), c));
    });
  }
}

/// With `takes_turns`, columns on opposite faces of an element add one after the other, for they
/// may have the same nodes.
template <class Block, class Value, class Node>
__device__ void add_to_nodes(const Block& block, const Slot& slot, bool takes_turns,
                             const LocalId (&node)[Block::capacity],
                             Value (&terms)[Block::capacity], View<Node> impulse) {
  const bool adds = join_faces(block, slot, terms);
  const auto add = [&](int k) {
    if constexpr (is_one_atomic<Value>) {
      gpu::atomic_add(impulse[node[k]], terms[k]);
    } else {
      gpu::atomic_add(impulse[node[k]].sum, terms[k]);
    }
  };
  if (takes_turns) {
    const int own_turn = (block.i() == 0 ? 1 : 0) + (block.j() == 0 ? 2 : 0);
#pragma unroll 1
    for (int turn = 0; turn < 4; ++turn) {
      if (adds && turn == own_turn) block.for_levels(add);
      __syncthreads();
    }
  } else if constexpr (is_one_atomic<Value>) {
    if (adds) block.for_levels(add);
  } else {
    add_by_components(block, adds, node, terms, impulse);
  }
}

}  // namespace starsem::codelets
