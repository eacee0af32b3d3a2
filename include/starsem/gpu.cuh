// Helpers for GPU variants, which compile as CUDA and as HIP.
#pragma once

#include "starsem/fields.hpp"
#include "starsem/gpu_api.hpp"
#include "starsem/variant.hpp"

// Marks a kernel's argument that is passed on by reference, so that it stays in constant memory.
#ifdef __NVCC__
#define STARSEM_KERNEL_ARGUMENT const __grid_constant__
#else
#define STARSEM_KERNEL_ARGUMENT const
#endif

// Leaves registers for so many blocks on one of NVIDIA's multiprocessors. AMD's compiler would take
// that number for waves, so there the choice is its own.
#ifdef __NVCC__
#define STARSEM_LAUNCH_BOUNDS(threads, blocks) __launch_bounds__(threads, blocks)
#else
#define STARSEM_LAUNCH_BOUNDS(threads, blocks) __launch_bounds__(threads)
#endif

namespace starsem::gpu {

inline Stream stream_of(const Launch& launch) { return static_cast<Stream>(launch.stream); }

inline std::size_t blocks_for(std::size_t items, std::size_t items_per_block) {
  return (items + items_per_block - 1) / items_per_block;
}

template <class... Parameters, class... Arguments>
void launch(const Launch& where, void (*kernel)(Parameters...), std::size_t blocks, int threads,
            const Arguments&... arguments) {
  if (blocks == 0) return;
  kernel<<<static_cast<unsigned>(blocks), threads, 0, stream_of(where)>>>(arguments...);
  check(STARSEM_GPU(GetLastError)());
}

__device__ inline std::size_t thread_index() {
  return std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
}

template <class Real>
__device__ void atomic_add(Vec3<Real>& sum, const Vec3<Real>& term) {
  atomicAdd(&sum.x, term.x);
  atomicAdd(&sum.y, term.y);
  atomicAdd(&sum.z, term.z);
}

template <class Real>
__device__ void atomic_add(Real& sum, const Real& term) {
  atomicAdd(&sum, term);
}

__device__ inline void atomic_add(Impulse<float>& impulse, const Vec3<float>& term) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
  atomicAdd(reinterpret_cast<float4*>(&impulse), make_float4(term.x, term.y, term.z, 0));
#else
  atomic_add(impulse.sum, term);
#endif
}

}  // namespace starsem::gpu
