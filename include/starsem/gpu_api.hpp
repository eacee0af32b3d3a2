// One spelling for the CUDA and HIP runtimes. Only GPU code includes this.
#pragma once

#include <stdexcept>
#include <string>

#ifdef STARSEM_HIP
#include <hip/hip_runtime.h>
#define STARSEM_GPU(name) hip##name
#else
#include <cuda_runtime.h>
#define STARSEM_GPU(name) cuda##name
#endif

namespace starsem::gpu {

using Stream = STARSEM_GPU(Stream_t);

inline void check(STARSEM_GPU(Error_t) status) {
  if (status != STARSEM_GPU(Success)) {
    throw std::runtime_error(std::string("GPU error: ") + STARSEM_GPU(GetErrorString)(status));
  }
}

}  // namespace starsem::gpu
