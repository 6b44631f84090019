# The clang that compiles the Objective-C of the examples, the tests and the benchmarks. The library
# needs none.
#
#   MINIOBJC_CLANG           clang 19, or else the system's default
#   MINIOBJC_CLANG_VERSIONS  its major version, after 14 if that one is installed too

find_program(MINIOBJC_CLANG NAMES clang-19 clang REQUIRED)
execute_process(COMMAND ${MINIOBJC_CLANG} -dumpversion OUTPUT_VARIABLE version)
string(REGEX MATCH "^[0-9]+" MINIOBJC_CLANG_VERSIONS "${version}")

find_program(oldest_clang clang-14 NO_CACHE)
if(oldest_clang AND NOT MINIOBJC_CLANG_VERSIONS EQUAL 14)
  list(PREPEND MINIOBJC_CLANG_VERSIONS 14)
endif()
