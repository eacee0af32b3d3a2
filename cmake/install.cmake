# What `cmake --install` and CPack deliver. The installed tree can be moved.

include(CMakePackageConfigHelpers)
set(config_folder lib/cmake/starsem)

set_target_properties(starsem_cli PROPERTIES INSTALL_RPATH $ORIGIN/../lib)
set(library_path $ORIGIN/starsem ${CUDAToolkit_LIBRARY_DIR})

# A StarPU from scripts/build-starpu.sh lives in a cache, so a copy goes along. A site's stays put.
if(EXISTS ${StarPU_PREFIX}/COPYING.LGPL AND EXISTS ${StarPU_PREFIX}/complete)
  file(GLOB starpu_libraries ${StarPU_LIBDIR}/libstarpu-1.4.so.* ${StarPU_LIBDIR}/libstarpumpi-1.4.so.*)
  install(PROGRAMS ${starpu_libraries} DESTINATION lib/starsem)
  install(FILES ${StarPU_PREFIX}/COPYING.LGPL DESTINATION lib/starsem)
else()
  set_target_properties(starsem PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
endif()
set_target_properties(starsem PROPERTIES INSTALL_RPATH "${library_path}")
set_target_properties(starsem_headers PROPERTIES EXPORT_NAME headers)

install(TARGETS starsem_cli DESTINATION bin)
install(TARGETS starsem starsem_headers EXPORT starsem-targets LIBRARY DESTINATION lib)
install(DIRECTORY include/starsem DESTINATION include)
install(DIRECTORY examples docs DESTINATION share/starsem
  PATTERN build EXCLUDE PATTERN output EXCLUDE PATTERN *.msh EXCLUDE)
install(FILES README.md DESTINATION share/starsem)

configure_file(cmake/starsem-config.cmake.in starsem-config.cmake @ONLY)
write_basic_package_version_file(starsem-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(EXPORT starsem-targets NAMESPACE starsem:: DESTINATION ${config_folder})
install(FILES cmake/gpu.cmake ${PROJECT_BINARY_DIR}/starsem-config.cmake
  ${PROJECT_BINARY_DIR}/starsem-config-version.cmake DESTINATION ${config_folder})

set(CPACK_GENERATOR TGZ)
set(CPACK_PACKAGE_FILE_NAME starsem-${PROJECT_VERSION}-${STARSEM_GPU}-${CMAKE_SYSTEM_PROCESSOR})
include(CPack)
