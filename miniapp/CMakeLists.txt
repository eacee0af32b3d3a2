set(gpu_backend $<IF:$<STREQUAL:${STARSEM_GPU},none>,absent,present>)
starsem_layer(runtime
  SOURCES runtime/machine/*.cpp runtime/fields/*.cpp runtime/graph/*.cpp runtime/comm/*.cpp runtime/record/*.cpp
  USES PkgConfig::StarPU PkgConfig::hwloc MPI::MPI_C fmt::fmt starsem::gpu_runtime ${CMAKE_DL_LIBS})
target_sources(starsem_runtime PRIVATE ${CMAKE_CURRENT_SOURCE_DIR}/runtime/gpu/${gpu_backend}.cpp)
starsem_layer(io
  SOURCES io/*.cpp
  USES Boost::headers nlohmann_json::nlohmann_json HDF5::HDF5 PkgConfig::mseed pugixml::pugixml tomlplusplus::tomlplusplus fmt::fmt)
starsem_layer(case SOURCES case/*.cpp USES Eigen3::Eigen tomlplusplus::tomlplusplus fmt::fmt)
starsem_layer(workloads
  SOURCES workloads/*.cpp transport/*.cpp fd2d/*.cpp icon/*.cpp
  USES tomlplusplus::tomlplusplus nlohmann_json::nlohmann_json PkgConfig::muparser fmt::fmt)
starsem_layer(waves
  SOURCES waves/model/*.cpp waves/domain/*.cpp waves/stepping/*.cpp waves/rheologies/*.cpp
    waves/boundaries/*.cpp waves/survey/*.cpp waves/misfit/*.cpp waves/kernels/*.cpp waves/adjoint/*.cpp
    waves/smoothing/*.cpp
  USES Eigen3::Eigen tomlplusplus::tomlplusplus fmt::fmt)
starsem_layer(wave_files
  SOURCES waves/input/*.cpp waves/output/*.cpp waves/run/*.cpp waves/checks/*.cpp
  USES Boost::headers tomlplusplus::tomlplusplus PkgConfig::GeographicLib fmt::fmt)
starsem_layer(driver SOURCES driver/*.cpp USES Boost::headers tomlplusplus::tomlplusplus fmt::fmt ${CMAKE_DL_LIBS})

include(${PROJECT_SOURCE_DIR}/cmake/build_info.cmake)

file(GLOB_RECURSE cli_sources CONFIGURE_DEPENDS cli/*.cpp)
add_executable(starsem_cli ${cli_sources})
set_target_properties(starsem_cli PROPERTIES OUTPUT_NAME starsem UNITY_BUILD ON)
target_link_libraries(starsem_cli PRIVATE starsem Boost::program_options tomlplusplus::tomlplusplus fmt::fmt)

# No kernel runs through these, so they are compiled for a quick build.
foreach(target starsem_io starsem_case starsem_workloads starsem_wave_files starsem_driver starsem_cli)
  target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O1>)
endforeach()

# These clash with other files in a unit, or lend their flags to the other GPU back end's lint.
set_source_files_properties(cli/huge_pages.cpp io/files/hdf5.cpp io/traces/miniseed.cpp waves/stepping/wavefield.cpp
  waves/kernels/kernel_sums.cpp runtime/gpu/present.cpp runtime/gpu/absent.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
