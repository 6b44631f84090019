# The runtime at its limits: short of memory, misused, at scale, and as a guest in a process.

function(add_limits_test name)
  add_executable(limits.${name} ${name}.c)
  target_link_libraries(limits.${name} PRIVATE check miniobjc::miniobjc)
  add_test(NAME limits.${name} COMMAND limits.${name})
endfunction()

add_limits_test(misuse)
add_limits_test(platform)

find_obstacle(NATIVE UNSANITIZED MIMALLOC)
if(NOT obstacle)
  add_executable(limits.threads threads.c)
  target_link_libraries(limits.threads PRIVATE check miniobjc::miniobjc)
  target_compile_definitions(limits.threads PRIVATE MIMALLOC="$<TARGET_SONAME_FILE_NAME:mimalloc>")
endif()
add_test_or_skip(limits.threads limits.threads)

add_limits_test(out_of_memory)
# Objects too must come from the malloc that the test controls.
set_tests_properties(limits.out_of_memory PROPERTIES ENVIRONMENT OBJC_ZONE=system)

add_limits_test(scale)
# There, malloc's figures cover methods, caches and objects too.
add_test(NAME limits.scale.system-zone COMMAND limits.scale)
set_tests_properties(limits.scale.system-zone PROPERTIES ENVIRONMENT OBJC_ZONE=system)
if(CMAKE_CROSSCOMPILING OR CMAKE_BUILD_TYPE STREQUAL "Debug")
  target_compile_definitions(limits.scale PRIVATE DIVISOR=20)
endif()

# libdispatch's blocks runtime, linked behind the library and ahead of it.
add_library(other_blocks SHARED other_blocks.c)
add_executable(limits.blocks_behind beside_other_blocks.c)
target_link_libraries(limits.blocks_behind PRIVATE miniobjc::miniobjc other_blocks)
add_executable(limits.blocks_ahead beside_other_blocks.c)
target_link_libraries(limits.blocks_ahead PRIVATE other_blocks miniobjc::miniobjc)
foreach(program limits.blocks_behind limits.blocks_ahead)
  target_link_options(${program} PRIVATE LINKER:--no-as-needed)
  add_test(NAME ${program} COMMAND ${program})
endforeach()
set_tests_properties(limits.blocks_behind PROPERTIES FAIL_REGULAR_EXPRESSION objc:)
set_tests_properties(limits.blocks_ahead PROPERTIES
  PASS_REGULAR_EXPRESSION "libother_blocks.so is another blocks runtime")

# A sanitizer needs terabytes of address space, and has to be in a process from its start.
find_obstacle(NATIVE UNSANITIZED)
if(NOT obstacle)
  add_executable(limits.guest guest.c)
  target_link_libraries(limits.guest PRIVATE miniobjc::miniobjc Threads::Threads)
  find_package(Python3 3.9 REQUIRED)
endif()
add_test_or_skip(limits.guest Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/guest.py
  $<TARGET_FILE:miniobjc> $<TARGET_FILE:limits.guest>)

foreach(size 16384 65536)
  set(name limits.platform.pages-of-${size})
  if(CMAKE_CROSSCOMPILING)
    add_test(NAME ${name}
      COMMAND ${CMAKE_CROSSCOMPILING_EMULATOR} -p ${size} $<TARGET_FILE:limits.platform>)
  else()
    skip_tests("only an emulator can change the size of a page" ${name})
  endif()
endforeach()
