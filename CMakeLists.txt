cmake_minimum_required(VERSION 3.21)
project(StarSEM VERSION 0.1.0 LANGUAGES C CXX)

set(STARSEM_GPU none CACHE STRING "What drives GPUs: none, cuda or hip")
set_property(CACHE STARSEM_GPU PROPERTY STRINGS none cuda hip)
option(STARSEM_TESTS "Build the tests, which need GoogleTest" OFF)
option(STARSEM_PYTHON "Build the Python package, which needs nanobind" OFF)
option(STARSEM_WERROR "Treat warnings as errors" OFF)

if(SKBUILD)
  include(cmake/wheel.cmake)
endif()
include(cmake/compilers.cmake)
include(cmake/gpu.cmake)
starsem_enable_gpu()
include(cmake/dependencies.cmake)

# Each layer is an object library that links only what it may use. Together they are libstarsem.
add_library(starsem_headers INTERFACE)
target_compile_features(starsem_headers INTERFACE cxx_std_20)
target_include_directories(starsem_headers INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>
  $<INSTALL_INTERFACE:include>)
add_library(starsem SHARED)
target_link_libraries(starsem PUBLIC starsem_headers)

function(starsem_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 layer "" "" "SOURCES;USES")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${layer_SOURCES})
  add_library(starsem_${name} OBJECT ${sources})
  set_target_properties(starsem_${name} PROPERTIES UNITY_BUILD ON)
  target_link_libraries(starsem_${name} PRIVATE starsem_headers ${layer_USES})
  target_link_libraries(starsem PRIVATE starsem_${name})
endfunction()

starsem_layer(mesh SOURCES mesh/*.cpp USES Boost::headers fmt::fmt starsem::metis nanoflann::nanoflann)
starsem_layer(codelets SOURCES codelets/*.cpp USES fmt::fmt)
include(cmake/codelets.cmake)
add_subdirectory(miniapp)
if(STARSEM_PYTHON)
  add_subdirectory(miniapp/python)
endif()
if(NOT SKBUILD) # A wheel has starsem-jobs as a package.
  add_subdirectory(jobs)
endif()
include(cmake/install.cmake)

if(STARSEM_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
