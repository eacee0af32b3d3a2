find_package(GTest REQUIRED)
find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *_test.cpp)
add_executable(starsem_tests main.cpp ${sources})
target_link_libraries(starsem_tests PRIVATE starsem GTest::gmock)
# The code under test is in the library, so the tests may as well compile quickly.
target_compile_options(starsem_tests PRIVATE -O0)

add_test(NAME library COMMAND starsem_tests)
foreach(ranks 2 3)
  add_test(NAME library_on_${ranks}_ranks
    COMMAND ${MPIEXEC_EXECUTABLE} -n ${ranks} $<TARGET_FILE:starsem_tests> --gtest_filter=*AnyRanks*)
endforeach()
foreach(lanes 4 8)
  add_test(NAME variants_in_${lanes}_lanes COMMAND starsem_tests --gtest_filter=*Variants*/cpu)
  set_property(TEST variants_in_${lanes}_lanes PROPERTY ENVIRONMENT STARSEM_SIMD_LANES=${lanes})
endforeach()
add_test(NAME program
  COMMAND Python3::Interpreter -B -m pytest -q -rs -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR})

get_property(tests DIRECTORY PROPERTY TESTS)
set_property(TEST ${tests} APPEND PROPERTY ENVIRONMENT
  STARSEM_BUILD=${PROJECT_BINARY_DIR} OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
  OMPI_MCA_mpi_yield_when_idle=1 OMPI_MCA_rmaps_base_oversubscribe=1
  PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe)
