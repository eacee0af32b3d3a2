# The package starsem. It is in the build's folder `python`, and only a wheel installs it.

find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

set(packages ${PROJECT_BINARY_DIR}/python)
nanobind_add_module(starsem_python NB_SUPPRESS_WARNINGS NOMINSIZE module.cpp)
target_link_libraries(starsem_python PRIVATE starsem)
set_target_properties(starsem_python PROPERTIES
  OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${packages}/starsem INSTALL_RPATH $ORIGIN/lib)
# Arrays pass through whole, so both are compiled for a quick build.
target_compile_options(starsem_python PRIVATE -O1)
target_compile_options(nanobind-static PRIVATE -O1 -w)
set_target_properties(nanobind-static PROPERTIES UNITY_BUILD ON EXPORT_COMPILE_COMMANDS OFF)

file(MAKE_DIRECTORY ${packages}/starsem)
file(GLOB entries CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} starsem/*.py* starsem/py.typed starsem/inversion)
foreach(entry ${entries})
  file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/${entry} ${packages}/${entry} SYMBOLIC)
endforeach()
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/jobs/starsem_jobs ${packages}/starsem_jobs SYMBOLIC)

if(SKBUILD)
  install(TARGETS starsem_python LIBRARY DESTINATION .)
endif()
