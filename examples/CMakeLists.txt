# Each example is built as a user's project would build it, and is a test of what it prints.

include(${PROJECT_SOURCE_DIR}/test/Skips.cmake)

set(CMAKE_OBJC_COMPILER ${MINIOBJC_CLANG})
set(CMAKE_OBJC_FLAGS_INIT ${CMAKE_C_FLAGS})
enable_language(OBJC)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_compile_options($<$<COMPILE_LANGUAGE:OBJC>:-fobjc-arc>)

# expect(NAME COMMAND command... PRINTS patterns...): it succeeds, and the patterns match in order.
function(expect name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "COMMAND;PRINTS")
  list(JOIN arg_PRINTS ".*" pattern)
  # A pattern alone would make CTest ignore the exit status.
  add_test_or_skip(example.${name}
    sh -c "\"$@\" && echo Succeeded" sh ${CMAKE_CROSSCOMPILING_EMULATOR} ${arg_COMMAND})
  set_tests_properties(example.${name} PROPERTIES PASS_REGULAR_EXPRESSION "${pattern}.*Succeeded")
endfunction()

function(example name source library)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE ${library})
  expect(${name} COMMAND $<TARGET_FILE:${name}> ${ARGN})
endfunction()

set(boy "distinct: yes" "receiver: yes" "pointer size +8\n" "instance size +40\n"
  "allocated size +48," "packed, class Boy, count 1," "allocWithZone:. is honoured")
example(boy-c boy.c miniobjc::miniobjc PRINTS ${boy})
example(boy-objc boy.m miniobjc::apple PRINTS ${boy})
example(arc arc.m miniobjc::apple PRINTS "parent is Ada" "Ada is deallocated" "reference is nil"
  "caught" "turns 1" "turns 2" "Byron is deallocated")

add_library(filters MODULE plugins/filters.m)
target_link_libraries(filters PRIVATE miniobjc::apple)
example(plugin-host plugins/host.cpp miniobjc::miniobjc $<TARGET_FILE:filters>
  PRINTS "found Amplifier\nfound Smoother\nfound Tracer\nsample 1 is 6\n" "sample 2 is 4\n")

# clang is only the back end here. Version 14 reads `ptr` on request.
add_custom_command(OUTPUT counter.o DEPENDS counter.ll VERBATIM COMMAND_EXPAND_LISTS
  COMMAND ${MINIOBJC_CLANG} --target=${CMAKE_SYSTEM_PROCESSOR}-linux-gnu -O2 -fPIC
    -Wno-override-module
    "$<$<VERSION_LESS:${CMAKE_OBJC_COMPILER_VERSION},15>:-mllvm;-opaque-pointers>"
    -c ${CMAKE_CURRENT_SOURCE_DIR}/counter.ll -o counter.o)
example(counter counter.o miniobjc::apple PRINTS "Counter counted 42\n")
set_target_properties(counter PROPERTIES LINKER_LANGUAGE C)

find_obstacle(NATIVE UNSANITIZED PROGRAMS xvfb-run xdotool)
if(TARGET miniobjc::appkit)
  add_executable(button appkit/button.m)
  target_link_libraries(button PRIVATE miniobjc::appkit)
elseif(NOT obstacle)
  set(obstacle "GNUstep GUI is not installed, or MINIOBJC_FOUNDATION is off")
endif()
expect(appkit COMMAND xvfb-run --auto-servernum ${CMAKE_CURRENT_SOURCE_DIR}/appkit/click.sh ./button
  PRINTS "Clicked 1 time")

# An emulator or a sanitizer would get between these and the program.
find_obstacle(NATIVE UNSANITIZED)
if(NOT obstacle)
  add_executable(workload preload/workload.c)
  add_library(count-allocs MODULE preload/count_allocs.c)
  add_library(bump-malloc MODULE preload/bump_malloc.c)
  target_link_libraries(workload PRIVATE miniobjc::miniobjc)
  target_link_libraries(count-allocs PRIVATE miniobjc::miniobjc)
endif()

expect(count-allocs COMMAND env LD_PRELOAD=./libcount-allocs.so ./workload
  PRINTS "called 100000 times")
set(bump LD_PRELOAD=./libbump-malloc.so ./workload)
expect(bump-malloc COMMAND env OBJC_ZONE=system ${bump} PRINTS "served 20[0-9][0-9][0-9][0-9] b")
find_obstacle(NATIVE UNSANITIZED MIMALLOC)
expect(bump-malloc.default-zone COMMAND env -u OBJC_ZONE ${bump}
  PRINTS "served [0-9]?[0-9]?[0-9]?[0-9] blocks")
find_obstacle(NATIVE UNSANITIZED PROGRAMS lsar)
expect(debian-binary
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/preload/debian_binary.sh ${libraries}/miniobjc
  PRINTS "load:\n[^\n]*/libminiobjc.so.1\n[^\n]*/miniobjc/libobjc.so.4\nThe archive"
         "Tar\ndebian_binary.sh")
