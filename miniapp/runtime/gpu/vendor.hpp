// The names in which StarPU's CUDA and HIP drivers differ.
#pragma once

#include <starpu.h>

#include "starsem/gpu_api.hpp"

namespace starsem::runtime::gpu_backend::vendor {

#ifdef STARSEM_HIP
inline constexpr const char* name = "hip";
using Properties = hipDeviceProp_t;
inline constexpr auto count = &starpu_conf::nhip;
inline constexpr auto uses_ids = &starpu_conf::use_explicit_workers_hip_gpuid;
inline constexpr auto ids = &starpu_conf::workers_hip_gpuid;
inline constexpr auto functions = &starpu_codelet::hip_funcs;
inline constexpr auto flags = &starpu_codelet::hip_flags;
inline constexpr char asynchronous = STARPU_HIP_ASYNC;
inline constexpr auto local_stream = starpu_hip_get_local_stream;
#else
inline constexpr const char* name = "cuda";
using Properties = cudaDeviceProp;
inline constexpr auto count = &starpu_conf::ncuda;
inline constexpr auto uses_ids = &starpu_conf::use_explicit_workers_cuda_gpuid;
inline constexpr auto ids = &starpu_conf::workers_cuda_gpuid;
inline constexpr auto functions = &starpu_codelet::cuda_funcs;
inline constexpr auto flags = &starpu_codelet::cuda_flags;
inline constexpr char asynchronous = STARPU_CUDA_ASYNC;
inline constexpr auto local_stream = starpu_cuda_get_local_stream;
#endif

}  // namespace starsem::runtime::gpu_backend::vendor
