// The loops of the reference variants, on a GPU. cpu.hpp has the same ones for a CPU core.
#pragma once

#include "starsem/gpu.cuh"
#include "starsem/tensor.hpp"

namespace starsem::codelets {

inline constexpr int loop_threads = 256;
inline constexpr int group_threads = 128;

/// From Hopper on, a kernel's blocks can take their places while the kernel before it still runs,
/// which saves some 2 µs between the two. Such a kernel must call this before it touches any array.
__device__ inline void await_turn() {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
  cudaTriggerProgrammaticLaunchCompletion();
  cudaGridDependencySynchronize();
#endif
}

/// As gpu::launch, for a kernel that calls await_turn().
template <class... Parameters, class... Arguments>
void launch_early(const Launch& where, void (*kernel)(Parameters...), std::size_t blocks,
                  int threads, const Arguments&... arguments) {
#ifdef __NVCC__
  thread_local const bool awaits_turn = [kernel] {
    cudaFuncAttributes compiled{};
    gpu::check(cudaFuncGetAttributes(&compiled, kernel));
    return compiled.ptxVersion >= 90;
  }();
  if (blocks > 0 && awaits_turn) {
    cudaLaunchAttribute early{};
    early.id = cudaLaunchAttributeProgrammaticStreamSerialization;
    early.val.programmaticStreamSerializationAllowed = 1;
    const cudaLaunchConfig_t shape{static_cast<unsigned>(blocks),
                                   static_cast<unsigned>(threads),
                                   0,
                                   gpu::stream_of(where),
                                   &early,
                                   1};
    return gpu::check(cudaLaunchKernelEx(&shape, kernel, arguments...));
  }
#endif
  gpu::launch(where, kernel, blocks, threads, arguments...);
}

template <class Body>
__global__ void for_each_kernel(std::size_t count, STARSEM_KERNEL_ARGUMENT Body body) {
  await_turn();
  const std::size_t i = gpu::thread_index();
  if (i < count) body(i);
}

/// One block of threads per group. The order of the additions is fixed.
template <class Sum, class Term>
__global__ void sum_groups_kernel(View<Sum> sums, int terms, STARSEM_KERNEL_ARGUMENT Term term) {
  await_turn();
  __shared__ Sum partial[group_threads];
  const int thread = static_cast<int>(threadIdx.x);
  Sum sum{};
  for (int i = thread; i < terms; i += group_threads) sum = sum + term(blockIdx.x, i);
  partial[thread] = sum;
  for (int half = group_threads / 2; half > 0; half /= 2) {
    __syncthreads();
    if (thread < half) partial[thread] = partial[thread] + partial[thread + half];
  }
  if (thread == 0) sums[blockIdx.x] = partial[0];
}

struct Gpu {
  static constexpr Device device = Device::gpu;

  template <class Body>
  static void for_each(const Launch& launch, std::size_t count, const Body& body) {
    launch_early(launch, for_each_kernel<Body>, gpu::blocks_for(count, loop_threads), loop_threads,
                 count, body);
  }

  template <class Sum, class Term>
  static void sum_groups(const Launch& launch, View<Sum> sums, int terms, const Term& term) {
    launch_early(launch, sum_groups_kernel<Sum, Term>, sums.size, group_threads, sums, terms, term);
  }

  template <class Value>
  STARSEM_INLINE static void accumulate([[maybe_unused]] Value& sum,
                                        [[maybe_unused]] const Value& term) {
#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
    gpu::atomic_add(sum, term);
#endif
  }

  static void copy(const Launch& launch, View<const std::byte> from, View<std::byte> to) {
    gpu::check(STARSEM_GPU(MemcpyAsync)(to.data, from.data, to.size, STARSEM_GPU(MemcpyDefault),
                                        gpu::stream_of(launch)));
  }

  static void clear(const Launch& launch, View<std::byte> bytes) {
    gpu::check(STARSEM_GPU(MemsetAsync)(bytes.data, 0, bytes.size, gpu::stream_of(launch)));
  }
};

}  // namespace starsem::codelets
