# Programs that were built for GCC's libobjc, unchanged on the drop-in library. They are the host's
# and have no sanitizer.
set(DebianTools_needs lsar unar plparse plmerge)
find_package(Python3 REQUIRED COMPONENTS Interpreter)
list(GET MINIOBJC_CLANG_VERSIONS -1 version)
foreach(group DebianTools Compilers)
  find_obstacle(NATIVE UNSANITIZED PROGRAMS ${${group}_needs})
  add_test_or_skip(abi.gcc_programs.${group}
    Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/drop_in_test.py ${group})
  set_tests_properties(abi.gcc_programs.${group} PROPERTIES ENVIRONMENT
    "DROP_IN=${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/miniobjc;CLANG=clang-${version}")
endforeach()
