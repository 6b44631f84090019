# The stress program. Run it for longer as `stress 600 SEED`.

set(plugin_count 4)
set(plugin_stem ${CMAKE_CURRENT_BINARY_DIR}/plugin)
objc_compiler(compiler ${MINIOBJC_CLANG})
get_target_property(abi_flags miniobjc_gnustep MINIOBJC_FLAGS)
foreach(number RANGE 1 ${plugin_count})
  set(plugin ${plugin_stem}${number}.so)
  add_custom_command(OUTPUT ${plugin} DEPENDS plugin.m miniobjc miniobjc_nonshared VERBATIM
    COMMAND ${compiler} ${abi_flags} -DNUMBER=${number} -shared -fPIC -o ${plugin}
            ${CMAKE_CURRENT_SOURCE_DIR}/plugin.m -L${CMAKE_LIBRARY_OUTPUT_DIRECTORY} -lminiobjc)
  list(APPEND plugins ${plugin})
endforeach()
add_custom_target(stress_plugins DEPENDS ${plugins})

function(add_stress_program name)
  add_executable(${name} main.cpp objects.cpp classes.cpp)
  target_compile_definitions(${name} PRIVATE
    PLUGIN_COUNT=${plugin_count} PLUGIN_STEM="${plugin_stem}")
  target_link_libraries(${name} PRIVATE miniobjc::miniobjc Threads::Threads)
  add_dependencies(${name} stress_plugins)
endfunction()

add_stress_program(stress)
add_test(NAME stress COMMAND stress 3 1)
add_test(NAME stress.crowded COMMAND stress 1 1000 crowded)
add_test(NAME stress.no-membarrier COMMAND stress 1 2000 no-membarrier)
add_test(NAME stress.sandboxed COMMAND stress 1 3000 sandboxed)
set_tests_properties(stress.no-membarrier stress.sandboxed PROPERTIES SKIP_RETURN_CODE ${skip_status})
# It ends at the first lost write, which takes an owner that runs at full speed.
find_obstacle(NATIVE UNSANITIZED)
add_test_or_skip(stress.fails-with-no-barrier stress 120 4000 broken)
if(NOT obstacle)
  set_tests_properties(stress.fails-with-no-barrier PROPERTIES
    PASS_REGULAR_EXPRESSION "objects.cpp:[0-9]+: failed|ended with: Seg" RUN_SERIAL ON)
endif()

# A program under ThreadSanitizer gets no false report, even from a library built without it.
find_obstacle(NATIVE)
if(CMAKE_CXX_FLAGS MATCHES -fsanitize=address)
  set(obstacle "ThreadSanitizer cannot join AddressSanitizer")
endif()
if(obstacle)
  skip_tests("${obstacle}" false_reports instrumented_stress)
  return()
endif()
add_executable(false_reports false_reports.c ../support/check.c ../support/events.c)
target_include_directories(false_reports PRIVATE ../support)
target_link_libraries(false_reports PRIVATE miniobjc::miniobjc Threads::Threads)
add_test(NAME false_reports COMMAND false_reports)
set(instrumented false_reports)
if(NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize=thread")
  add_stress_program(instrumented_stress)
  add_test(NAME instrumented_stress COMMAND instrumented_stress 1 3000)
  list(APPEND instrumented instrumented_stress)
else()
  skip_tests("the stress program itself is instrumented in this build" instrumented_stress)
endif()
foreach(program ${instrumented})
  target_compile_options(${program} PRIVATE -fsanitize=thread -g -O1)
  target_link_options(${program} PRIVATE -fsanitize=thread)
  set_tests_properties(${program} PROPERTIES
    ENVIRONMENT TSAN_OPTIONS=halt_on_error=1:abort_on_error=1)
endforeach()
