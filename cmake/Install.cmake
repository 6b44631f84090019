# The installation. No file in it names its own prefix, so it can be moved.

include(CMakePackageConfigHelpers)

# A libffi from outside the system's folders must still be found afterwards.
set_target_properties(miniobjc PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS miniobjc miniobjc_nonshared miniobjc_gnustep miniobjc_gcc EXPORT miniobjc)
install(FILES ${libraries}/libminiobjc.so TYPE LIB)
# A folder of their own keeps these from overwriting another runtime's <objc/runtime.h>.
install(DIRECTORY include/ DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/miniobjc)
install(FILES LICENSE TYPE DOC RENAME copyright)

set(package ${CMAKE_INSTALL_LIBDIR}/cmake/miniobjc)
install(EXPORT miniobjc NAMESPACE miniobjc:: FILE miniobjcTargets.cmake DESTINATION ${package})
write_basic_package_version_file(miniobjcConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES cmake/miniobjcConfig.cmake cmake/ObjectiveCRunPaths.cmake
  ${PROJECT_BINARY_DIR}/miniobjcConfigVersion.cmake DESTINATION ${package})

cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_INCLUDEDIR BASE_DIRECTORY ${CMAKE_INSTALL_FULL_LIBDIR}
  OUTPUT_VARIABLE includedir_from_libdir)
configure_file(cmake/miniobjc.pc.in pkgconfig/miniobjc.pc @ONLY)
foreach(abi gnustep gcc)
  get_target_property(flags miniobjc_${abi} MINIOBJC_FLAGS)
  list(JOIN flags " " flags)
  configure_file(cmake/miniobjc-${abi}.pc.in pkgconfig/miniobjc-${abi}.pc @ONLY)
endforeach()
install(DIRECTORY ${PROJECT_BINARY_DIR}/pkgconfig TYPE LIB)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_CONTACT "the miniobjc authors")
  set(CPACK_PACKAGE_DESCRIPTION "The runtime, its headers and the miniobjc command.")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION libs)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  if(MINIOBJC_MIMALLOC)
    # The runtime opens mimalloc by itself, so dpkg-shlibdeps does not see it.
    execute_process(COMMAND dpkg-query --search ${mimalloc_file} OUTPUT_VARIABLE owner ERROR_QUIET)
    string(REGEX REPLACE ":.*" "" CPACK_DEBIAN_PACKAGE_DEPENDS "${owner}")
  endif()
  # Renews the dynamic linker's cache. A generated shlibs file would claim libobjc.so.4 as ours.
  file(CONFIGURE OUTPUT debian/triggers CONTENT "activate-noawait ldconfig\n")
  set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${PROJECT_BINARY_DIR}/debian/triggers)
  # Only a program that links the Foundation loads the library that needs it.
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS "clang, libgnustep-base-dev, libgnustep-gui-dev")
  set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/OptionalLibraries.cmake)
  include(CPack)
endif()
