# The miniobjc command, the library with which it redirects programs, the library of the inspection
# tools, and the script for gdb.

add_executable(miniobjc_command main.cpp launch.cpp)
set_target_properties(miniobjc_command PROPERTIES
  OUTPUT_NAME miniobjc RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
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

# The runtime loads it when a tool is wanted: see runtime/inspect/tools.h.
file(GLOB sources CONFIGURE_DEPENDS inspect/*.cpp)
set(base ${runtime}/base/fatal.cpp ${runtime}/base/options.cpp)
set_source_files_properties(${base} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
add_library(miniobjc_inspect MODULE ${sources} ${base})
set_target_properties(miniobjc_inspect PROPERTIES PREFIX "" OUTPUT_NAME inspect UNITY_BUILD ON
  UNITY_BUILD_BATCH_SIZE 0 LIBRARY_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/miniobjc)
target_include_directories(miniobjc_inspect PRIVATE ${runtime} ${PROJECT_SOURCE_DIR}/include)
target_compile_options(miniobjc_inspect PRIVATE -fvisibility=hidden ${landing_pads})
target_link_libraries(miniobjc_inspect PRIVATE tsl::robin_map)
add_dependencies(miniobjc miniobjc_inspect)

add_dependencies(miniobjc_command miniobjc_imports)
add_dependencies(miniobjc_command miniobjc_redirect miniobjc_as_libobjc_4 miniobjc_as_libobjc_4.6)
configure_file(miniobjc-gdb.py ${PROJECT_BINARY_DIR}/share/miniobjc/miniobjc-gdb.py COPYONLY)

install(TARGETS miniobjc_command)
install(TARGETS miniobjc_inspect miniobjc_redirect miniobjc_imports DESTINATION ${CMAKE_INSTALL_LIBDIR}/miniobjc)
install(FILES miniobjc-gdb.py DESTINATION ${CMAKE_INSTALL_DATADIR}/miniobjc)
