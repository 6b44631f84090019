# Programs that were built for GCC's libobjc, unchanged on the drop-in library. They are the host's
# and have no sanitizer.
if(CMAKE_CROSSCOMPILING OR CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  return()
endif()
find_package(Python3 REQUIRED COMPONENTS Interpreter)
list(GET MINIOBJC_CLANG_VERSIONS -1 version)
foreach(group DebianTools Compilers)
  add_test(NAME abi.gcc_programs.${group}
    COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/drop_in_test.py ${group})
  set_tests_properties(abi.gcc_programs.${group} PROPERTIES ENVIRONMENT
    "DROP_IN=${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/miniobjc;CLANG=clang-${version}")
endforeach()
