# libFuzzer programs for the parsers, which need clang. Run one as `fuzz_encoding -max_total_time=60`.
option(MINIOBJC_FUZZERS "Build the fuzzers" OFF)
if(NOT MINIOBJC_FUZZERS)
  skip_tests("MINIOBJC_FUZZERS is off" fuzz_encoding fuzz_property)
  return()
endif()
if(NOT CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  message(FATAL_ERROR "MINIOBJC_FUZZERS needs clang: set CMAKE_CXX_COMPILER")
endif()

# Each compiles its parser again, with coverage.
function(add_fuzzer name)
  list(TRANSFORM ARGN PREPEND ${PROJECT_SOURCE_DIR}/runtime/)
  add_executable(fuzz_${name} ${name}.cpp ${ARGN})
  target_include_directories(fuzz_${name} PRIVATE
    ${PROJECT_SOURCE_DIR}/runtime ${PROJECT_SOURCE_DIR}/include)
  set(checks -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
  target_compile_options(fuzz_${name} PRIVATE ${checks} -g)
  target_link_options(fuzz_${name} PRIVATE ${checks})
  target_link_libraries(fuzz_${name} PRIVATE tsl::robin_map)
  add_test(NAME fuzz_${name} COMMAND fuzz_${name} -seed=1 -runs=100000)
endfunction()

add_fuzzer(encoding model/encoding.cpp ffi/convention.cpp)
add_fuzzer(property model/attributes.cpp base/fatal.cpp)
