# The miniobjc command, the library with which it redirects programs, and the script for gdb.

add_executable(miniobjc_command main.cpp launch.cpp)
set_target_properties(miniobjc_command PROPERTIES
  OUTPUT_NAME miniobjc RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
target_include_directories(miniobjc_command PRIVATE ${PROJECT_SOURCE_DIR}/runtime)
cmake_path(RELATIVE_PATH CMAKE_INSTALL_FULL_LIBDIR BASE_DIRECTORY ${CMAKE_INSTALL_FULL_BINDIR}
  OUTPUT_VARIABLE libdir_from_bindir)
target_compile_definitions(miniobjc_command PRIVATE
  MINIOBJC_VERSION="${PROJECT_VERSION}" MINIOBJC_LIBDIR_FROM_BINDIR="${libdir_from_bindir}")

# It is loaded into every process of the program, in a namespace with no libc and no sanitizer.
add_library(miniobjc_redirect MODULE redirect.cpp)
set_target_properties(miniobjc_redirect PROPERTIES PREFIX "" OUTPUT_NAME redirect
  LINKER_LANGUAGE C LIBRARY_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/miniobjc)
target_compile_options(miniobjc_redirect PRIVATE
  -ffreestanding -fno-exceptions -fno-stack-protector -fno-sanitize=all ${landing_pads})
target_link_options(miniobjc_redirect PRIVATE -nostdlib -fno-sanitize=all LINKER:-z,defs)

# What `miniobjc imports` runs.
add_executable(miniobjc_imports imports.cpp)
set_target_properties(miniobjc_imports PROPERTIES OUTPUT_NAME imports
  RUNTIME_OUTPUT_DIRECTORY ${drop_in} INSTALL_RPATH $ORIGIN BUILD_WITH_INSTALL_RPATH ON)
target_link_libraries(miniobjc_imports PRIVATE miniobjc_gcc)

add_dependencies(miniobjc_command miniobjc_imports)
add_dependencies(miniobjc_command miniobjc_redirect miniobjc_as_libobjc_4 miniobjc_as_libobjc_4.6)
configure_file(miniobjc-gdb.py ${PROJECT_BINARY_DIR}/share/miniobjc/miniobjc-gdb.py COPYONLY)

install(TARGETS miniobjc_command)
install(TARGETS miniobjc_redirect miniobjc_imports DESTINATION ${CMAKE_INSTALL_LIBDIR}/miniobjc)
install(FILES miniobjc-gdb.py DESTINATION ${CMAKE_INSTALL_DATADIR}/miniobjc)
