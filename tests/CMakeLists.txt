find_package(GTest REQUIRED)
find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)

set(STARSEM_TEST_PYTHON ${Python3_EXECUTABLE} CACHE FILEPATH "A Python with pytest, xdist, ObsPy, pyasdf and VTK")

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *_test.cpp)
add_executable(starsem_tests main.cpp ${sources})
set_target_properties(starsem_tests PROPERTIES UNITY_BUILD ON)
target_link_libraries(starsem_tests PRIVATE starsem GTest::gmock)
# The code under test is in the library, so the tests may as well compile quickly.
target_compile_options(starsem_tests PRIVATE -O0)

# A Simulation starts StarPU itself, so these have a program of their own.
add_executable(starsem_api_tests miniapp/driver/public_api.cpp)
target_link_libraries(starsem_api_tests PRIVATE starsem GTest::gmock MPI::MPI_C)
target_compile_definitions(starsem_api_tests PRIVATE OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
target_compile_options(starsem_api_tests PRIVATE -O0)

add_library(faulty_plugin MODULE codelets/faulty_plugin.cpp)
set_target_properties(faulty_plugin PROPERTIES PREFIX "")
target_link_libraries(faulty_plugin PRIVATE starsem)
target_compile_options(faulty_plugin PRIVATE -O0)

# The readers, and all that they call, once more with the sanitizers.
file(GLOB_RECURSE reader_sources CONFIGURE_DEPENDS ../mesh/*.cpp ../miniapp/io/meshes/*.cpp
  ../miniapp/io/tables/*.cpp ../miniapp/case/specfem/*.cpp ../miniapp/waves/model/*.cpp ../miniapp/waves/input/*.cpp)
foreach(name io/files/files io/files/hdf5 io/files/input_files io/files/spelling io/files/text_file
    io/traces/series io/traces/seismic_unix case/document case/section
    case/spectrum case/survey case/time case/wavelet)
  list(APPEND reader_sources ../miniapp/${name}.cpp)
endforeach()
# The library has these tables already, with the rheologies and boundaries that the readers look up.
list(FILTER reader_sources EXCLUDE REGEX par_file_keys)
add_executable(mutate miniapp/io/mutate.cpp ${reader_sources})
# The build ends with this program, so it comes in pieces that several cores can share.
set_target_properties(mutate PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 55 EXPORT_COMPILE_COMMANDS OFF)
set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
target_compile_options(mutate PRIVATE -O0 -w -D_GLIBCXX_ASSERTIONS ${sanitizers})
target_link_options(mutate PRIVATE ${sanitizers})
target_link_libraries(mutate PRIVATE starsem Boost::headers Eigen3::Eigen fmt::fmt HDF5::HDF5 nanoflann::nanoflann
  PkgConfig::GeographicLib starsem::metis tomlplusplus::tomlplusplus)

add_library(pause_at_renames MODULE miniapp/io/pause_at_renames.cpp)
set_target_properties(pause_at_renames PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

add_test(NAME library COMMAND starsem_tests)
foreach(ranks 2 3)
  add_test(NAME library_on_${ranks}_ranks
    COMMAND ${MPIEXEC_EXECUTABLE} -n ${ranks} $<TARGET_FILE:starsem_tests> --gtest_filter=*AnyRanks*)
endforeach()
add_test(NAME api COMMAND starsem_api_tests)
add_test(NAME api_on_3_ranks
  COMMAND ${MPIEXEC_EXECUTABLE} -n 3 $<TARGET_FILE:starsem_api_tests> --gtest_filter=*AnyRanks*)
add_test(NAME two_workers_on_a_gpu COMMAND starsem_tests --gtest_filter=Runtime*/gpu)
set_property(TEST two_workers_on_a_gpu
  PROPERTY ENVIRONMENT STARPU_NWORKER_PER_CUDA=2 STARPU_NWORKER_PER_HIP=2)
foreach(lanes 4 8)
  add_test(NAME variants_in_${lanes}_lanes COMMAND starsem_tests --gtest_filter=*Variants*/cpu:Lanes*)
  set_property(TEST variants_in_${lanes}_lanes PROPERTY ENVIRONMENT STARSEM_SIMD_LANES=${lanes})
endforeach()
set(pytest ${STARSEM_TEST_PYTHON} -B -m pytest -q -rfs -p no:cacheprovider)
# Many of these wait for a process or a queue. A file stays with one worker, which makes its fixtures once.
add_test(NAME program COMMAND ${pytest} -m "not alone" --numprocesses 3 --dist loadfile ${CMAKE_CURRENT_SOURCE_DIR})
add_test(NAME program_alone COMMAND ${pytest} -m alone ${CMAKE_CURRENT_SOURCE_DIR})
set_property(TEST program_alone PROPERTY RUN_SERIAL ON)

get_property(tests DIRECTORY PROPERTY TESTS)
set_property(TEST ${tests} APPEND PROPERTY ENVIRONMENT
  STARSEM_BUILD=${PROJECT_BINARY_DIR} OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
  OMPI_MCA_mpi_yield_when_idle=1 OMPI_MCA_rmaps_base_oversubscribe=1
  PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe)
