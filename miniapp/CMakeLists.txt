starsem_layer(runtime
  SOURCES runtime/*.cpp runtime/gpu/${STARSEM_GPU}.cpp
  USES PkgConfig::StarPU PkgConfig::hwloc MPI::MPI_C fmt::fmt ${gpu_runtime})
starsem_layer(waves SOURCES waves/*.cpp USES Eigen3::Eigen fmt::fmt)
starsem_layer(compare SOURCES compare/*.cpp USES fmt::fmt)
starsem_layer(verify SOURCES verify/*.cpp USES fmt::fmt)
starsem_layer(io
  SOURCES io/*.cpp
  USES tomlplusplus::tomlplusplus nlohmann_json::nlohmann_json HDF5::HDF5 fmt::fmt)

set(builtin_case_file ${PROJECT_SOURCE_DIR}/examples/layered/case.toml)
file(READ ${builtin_case_file} builtin_case)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${builtin_case_file})
configure_file(io/build_info.cpp.in build_info.cpp @ONLY)
target_sources(starsem_io PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/build_info.cpp)

file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.cpp)
add_executable(starsem_cli ${cli_sources})
set_target_properties(starsem_cli PROPERTIES OUTPUT_NAME starsem)
target_link_libraries(starsem_cli PRIVATE starsem Boost::program_options fmt::fmt)
