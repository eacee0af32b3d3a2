# starsem-jobs is a short script beside starsem, which finds its package under ../share.
find_package(Python3 3.11 COMPONENTS Interpreter)
set(python "/usr/bin/env python3")
if(Python3_FOUND)
  set(python ${Python3_EXECUTABLE})
endif()
configure_file(starsem-jobs.in ${PROJECT_BINARY_DIR}/bin/starsem-jobs @ONLY)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/starsem)
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_BINARY_DIR}/share/starsem/jobs SYMBOLIC)

install(PROGRAMS ${PROJECT_BINARY_DIR}/bin/starsem-jobs DESTINATION bin)
install(DIRECTORY starsem_jobs sbatch DESTINATION share/starsem/jobs PATTERN __pycache__ EXCLUDE)
