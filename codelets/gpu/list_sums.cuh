// What cpu/list_sums.hpp does, on a GPU.
#pragma once

#include "codelets/gpu/gpu.cuh"
#include "starsem/fields.hpp"

namespace starsem::codelets {

/// The threads that share a list. They need not be a warp.
inline constexpr int list_threads = 32;

/// Each thread adds up its share of a list's terms, and then some add up one number of those sums
/// each. The order of the additions is fixed.
template <class Sum, class Real, class Term, class Store>
__global__ void sum_lists_kernel(View<const LocalId> firsts, STARSEM_KERNEL_ARGUMENT Term term,
                                 STARSEM_KERNEL_ARGUMENT Store store) {
  constexpr int width = sizeof(Sum) / sizeof(Real);
  static_assert(width <= list_threads);
  await_turn();
  __shared__ Real partial[width][group_threads + 1];  // The rows start in different banks.
  const int thread = static_cast<int>(threadIdx.x);
  const int member = thread % list_threads;
  const std::size_t list = gpu::thread_index() / list_threads;
  const bool has_list = list + 1 < firsts.size;
  Sum sum{};
  if (has_list) {
    const LocalId end = firsts[list + 1];
    for (LocalId i = firsts[list] + member; i < end; i += list_threads) sum = sum + term(i);
  }
  Real numbers[width];
  memcpy(numbers, &sum, sizeof sum);
  for (int c = 0; c < width; ++c) partial[c][thread] = numbers[c];
  __syncthreads();
  if (!has_list || member >= width) return;
  Real total = 0;
  for (int other = 0; other < list_threads; ++other)
    total += partial[member][thread - member + other];
  store(list, member, total);
}

template <class Sum, class Real, class Term, class Store>
void sum_lists(Gpu /*target*/, const Launch& launch, View<const LocalId> firsts, const Term& term,
               const Store& store) {
  launch_early(launch, sum_lists_kernel<Sum, Real, Term, Store>,
               gpu::blocks_for((firsts.size - 1) * list_threads, group_threads), group_threads,
               firsts, term, store);
}

}  // namespace starsem::codelets
