# Compiles .cu files for the back end that STARSEM_GPU names. StarSEM and its plug-ins both use this.

# Defines starsem::gpu_runtime, for code that calls the GPU's runtime library.
macro(starsem_enable_gpu)
  if(NOT TARGET starsem::gpu_runtime)
    add_library(starsem::gpu_runtime INTERFACE IMPORTED)
    if(STARSEM_GPU STREQUAL cuda)
      starsem_enable_cuda()
    elseif(STARSEM_GPU STREQUAL hip)
      starsem_enable_hip()
    elseif(NOT STARSEM_GPU STREQUAL none)
      message(FATAL_ERROR "STARSEM_GPU is '${STARSEM_GPU}'; choose none, cuda or hip.")
    endif()
  endif()
endmacro()

macro(starsem_enable_cuda)
  if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
    set(CMAKE_CUDA_ARCHITECTURES 80-real 90)
  endif()
  if(NOT DEFINED CMAKE_CUDA_COMPILER AND NOT DEFINED ENV{CUDACXX})
    find_program(CMAKE_CUDA_COMPILER nvcc PATHS /usr/local/cuda/bin REQUIRED)
  endif()
  set(CMAKE_CUDA_STANDARD 20)
  set(CMAKE_CUDA_RUNTIME_LIBRARY Shared)  # the same one as StarPU's
  enable_language(CUDA)
  # CMake knows these from 3.25.2 on, and Debian 12 has 3.25.1.
  set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
  set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
  find_package(CUDAToolkit REQUIRED)
  target_link_libraries(starsem::gpu_runtime INTERFACE CUDA::cudart)
  target_compile_definitions(starsem::gpu_runtime INTERFACE STARSEM_CUDA)
endmacro()

# This calls hipcc itself, because CMake's HIP language knows neither Debian's layout nor, before
# 3.28, HIP's NVIDIA platform.
macro(starsem_enable_hip)
  find_program(STARSEM_HIPCC hipcc PATHS /opt/rocm/bin REQUIRED)
  cmake_path(GET STARSEM_HIPCC PARENT_PATH hip_bin)
  execute_process(COMMAND ${hip_bin}/hipconfig --platform OUTPUT_VARIABLE hip_platform)
  if(hip_platform STREQUAL nvidia)
    find_package(CUDAToolkit REQUIRED)
    set(STARSEM_HIP_ARCHITECTURES sm_90 CACHE STRING "What hipcc compiles for")
    set(STARSEM_HIP_FLAGS -x cu --extended-lambda -Xcompiler -fPIC -arch=${STARSEM_HIP_ARCHITECTURES})
    target_link_libraries(starsem::gpu_runtime INTERFACE CUDA::cudart CUDA::cuda_driver)
    target_compile_definitions(starsem::gpu_runtime INTERFACE STARSEM_HIP __HIP_PLATFORM_NVIDIA__=)
  else()
    find_library(STARSEM_HIP_LIBRARY amdhip64 HINTS ${hip_bin}/../lib REQUIRED)
    set(STARSEM_HIP_ARCHITECTURES gfx90a CACHE STRING "What hipcc compiles for")
    list(TRANSFORM STARSEM_HIP_ARCHITECTURES PREPEND --offload-arch= OUTPUT_VARIABLE STARSEM_HIP_FLAGS)
    list(APPEND STARSEM_HIP_FLAGS -fPIC -munsafe-fp-atomics)  # GPU arrays are coarse-grained
    target_link_libraries(starsem::gpu_runtime INTERFACE ${STARSEM_HIP_LIBRARY})
    target_compile_definitions(starsem::gpu_runtime INTERFACE STARSEM_HIP __HIP_PLATFORM_AMD__=)
  endif()
  cmake_path(GET hip_bin PARENT_PATH hip_root)
  target_include_directories(starsem::gpu_runtime INTERFACE ${hip_root}/include)
endmacro()

# Adds .cu files to a shared library. A build without a GPU back end leaves them out.
function(starsem_gpu_sources target)
  target_link_libraries(${target} PRIVATE starsem::gpu_runtime)
  if(STARSEM_GPU STREQUAL cuda)
    target_sources(${target} PRIVATE ${ARGN})
    target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:--extended-lambda;$<$<CONFIG:RelWithDebInfo>:-lineinfo>>")
  elseif(STARSEM_GPU STREQUAL hip)
    set(includes "$<FILTER:$<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>,EXCLUDE,^/usr/include$>")
    set(definitions "$<TARGET_PROPERTY:${target},COMPILE_DEFINITIONS>")
    foreach(source IN LISTS ARGN)
      cmake_path(ABSOLUTE_PATH source)
      cmake_path(RELATIVE_PATH source OUTPUT_VARIABLE name)
      string(MAKE_C_IDENTIFIER ${target}_${name} object)
      add_custom_command(OUTPUT ${object}.o DEPENDS ${source} DEPFILE ${object}.d
        COMMAND ${STARSEM_HIPCC} -std=c++20 -O3 ${STARSEM_HIP_FLAGS} "-I$<JOIN:${includes},;-I>"
          "-D$<JOIN:${definitions},;-D>" -MD -MF ${object}.d -c ${source} -o ${object}.o
        COMMENT "Building HIP object ${name}" COMMAND_EXPAND_LISTS VERBATIM)
      target_sources(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${object}.o)
    endforeach()
  endif()
endfunction()
