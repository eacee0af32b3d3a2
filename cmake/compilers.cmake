# Languages, flags, and where the build puts its products.

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

# -Wpsabi is about SIMD packs in signatures, and every such function here is inlined.
set(cxx_flags -Wall -Wextra -Wshadow -Wno-psabi -fno-math-errno -ffp-contract=fast
  -fno-semantic-interposition $<$<BOOL:${STARSEM_WERROR}>:-Werror>)
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:${cxx_flags}>")

if(STARSEM_GPU STREQUAL cuda)
  if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
    set(CMAKE_CUDA_ARCHITECTURES 80-real 90)
  endif()
  set(CMAKE_CUDA_STANDARD 20)
  set(CMAKE_CUDA_RUNTIME_LIBRARY Shared)  # the same one as StarPU's
  enable_language(CUDA)
  # CMake knows these from 3.25.2 on, and Debian 12 has 3.25.1.
  set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
  set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
  add_compile_options("$<$<COMPILE_LANGUAGE:CUDA>:--extended-lambda;-lineinfo>")
  find_package(CUDAToolkit REQUIRED)
  set(gpu_runtime CUDA::cudart)
elseif(NOT STARSEM_GPU STREQUAL none)
  message(FATAL_ERROR "STARSEM_GPU is '${STARSEM_GPU}'; choose none or cuda.")
endif()
