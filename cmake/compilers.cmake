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

# Most of a file's time, in the compiler and in clang-tidy, goes to headers and templates that the
# others of its layer use too. So a layer is compiled as one unit.
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0 CACHE STRING "The most files in a unit, or 0 for a whole layer")

# -Wpsabi is about SIMD packs in signatures, and every such function here is inlined.
set(cxx_flags -Wall -Wextra -Wshadow -Wno-psabi -fno-math-errno -ffp-contract=fast
  -fno-semantic-interposition $<$<BOOL:${STARSEM_WERROR}>:-Werror>)
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:${cxx_flags}>")
