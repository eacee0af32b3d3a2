// What lets one formula compile for the host, CUDA and HIP.
#pragma once

#if defined(__CUDACC__) || defined(__HIP__)
#define STARSEM_HOST_DEVICE __host__ __device__
#else
#define STARSEM_HOST_DEVICE
#endif

// Formulas are always inlined, so that they take on the instruction set of the calling variant.
#define STARSEM_INLINE STARSEM_HOST_DEVICE inline __attribute__((always_inline))

// Unrolls the next loop, so that what it indexes can stay in registers.
#if defined(__CUDA_ARCH__) || defined(__clang__)
#define STARSEM_UNROLL _Pragma("unroll")
#elif defined(__NVCC__)
#define STARSEM_UNROLL
#else
#define STARSEM_UNROLL _Pragma("GCC unroll 8")
#endif
