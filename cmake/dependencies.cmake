# The libraries that StarSEM needs. Nothing here downloads.

find_package(Boost 1.71 REQUIRED CONFIG COMPONENTS program_options)
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(fmt 9 REQUIRED)
find_package(nanoflann REQUIRED)
find_package(nlohmann_json 3 REQUIRED)
find_package(pugixml 1.11 REQUIRED)
find_package(tomlplusplus 3.3 REQUIRED)

# METIS comes with no package file.
find_path(METIS_INCLUDE_DIR metis.h REQUIRED)
find_library(METIS_LIBRARY metis REQUIRED)
add_library(starsem::metis INTERFACE IMPORTED)
target_include_directories(starsem::metis INTERFACE ${METIS_INCLUDE_DIR})
target_link_libraries(starsem::metis INTERFACE ${METIS_LIBRARY})

find_package(MPI REQUIRED COMPONENTS C)
set_property(TARGET MPI::MPI_C APPEND PROPERTY
  INTERFACE_COMPILE_DEFINITIONS OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)

# A folder that was configured with a serial HDF5 looks again.
if(HDF5_C_COMPILER_EXECUTABLE MATCHES "h5cc$")
  get_cmake_property(cached CACHE_VARIABLES)
  list(FILTER cached INCLUDE REGEX "^HDF5_C_(COMPILER_EXECUTABLE|INCLUDE_DIR|LIBRARY)")
  foreach(name ${cached})
    unset(${name} CACHE)
  endforeach()
endif()
set(HDF5_PREFER_PARALLEL ON)
find_package(HDF5 REQUIRED COMPONENTS C)
if(NOT HDF5_IS_PARALLEL)
  message(FATAL_ERROR "The HDF5 in ${HDF5_INCLUDE_DIRS} is serial. Load a parallel one that was built "
    "with this MPI, or name it with HDF5_ROOT; Debian's is libhdf5-openmpi-dev.")
endif()
set_property(TARGET HDF5::HDF5 APPEND PROPERTY INTERFACE_LINK_LIBRARIES MPI::MPI_C)

find_package(PkgConfig REQUIRED)
pkg_check_modules(GeographicLib REQUIRED IMPORTED_TARGET geographiclib)
pkg_check_modules(mseed REQUIRED IMPORTED_TARGET mseed>=2.19 mseed<3)
pkg_check_modules(muparser REQUIRED IMPORTED_TARGET muparser)
pkg_check_modules(hwloc REQUIRED IMPORTED_TARGET hwloc)
pkg_check_modules(StarPU IMPORTED_TARGET starpumpi-1.4)
if(NOT StarPU_FOUND)
  message(FATAL_ERROR "pkg-config finds no StarPU 1.4 with MPI. Load your site's module, or run "
    "scripts/build-starpu.sh and add the prefix that it prints to CMAKE_PREFIX_PATH.")
endif()

# A StarPU with HIP may name include folders that do not exist, which CMake would refuse.
file(GLOB existing_folders ${StarPU_INCLUDE_DIRS})
set_property(TARGET PkgConfig::StarPU PROPERTY INTERFACE_INCLUDE_DIRECTORIES ${existing_folders})

if(NOT STARSEM_GPU STREQUAL none)
  string(TOUPPER ${STARSEM_GPU} driver)
  find_file(starpu_config starpu_config.h HINTS ${StarPU_INCLUDE_DIRS} NO_CACHE REQUIRED)
  file(STRINGS ${starpu_config} has_driver REGEX "^#define STARPU_USE_${driver} ")
  if(NOT has_driver)
    message(FATAL_ERROR "The StarPU in ${StarPU_PREFIX} has no ${driver} driver. Use one that has, "
      "or the cpu preset.")
  endif()
endif()
