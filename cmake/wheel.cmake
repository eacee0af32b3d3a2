# When pip builds, it takes the back end and the StarPU that scripts/build.sh would.

set(ENV{PATH} "$ENV{PATH}:/usr/local/cuda/bin:/opt/rocm/bin")
find_program(nvcc nvcc NO_CACHE)
if(DEFINED ENV{STARSEM_PRESET})
  set(preset $ENV{STARSEM_PRESET})
elseif(nvcc)
  set(preset cuda)
else()
  set(preset cpu)
endif()
string(REPLACE cpu none STARSEM_GPU ${preset})
set(ENV{HIP_PLATFORM} amd)

execute_process(COMMAND ${PROJECT_SOURCE_DIR}/scripts/find-starpu.sh ${preset}
  OUTPUT_VARIABLE starpu_folder OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
set(ENV{PKG_CONFIG_PATH} "${starpu_folder}:$ENV{PKG_CONFIG_PATH}")
