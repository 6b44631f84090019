# No test vanishes: one that cannot run in this build is registered as a skip, and prints the reason.

# A test program ends with this status when it finds that it cannot run: see support/check.h.
set(skip_status 77)

# skip_tests(REASON NAME...)
function(skip_tests reason)
  foreach(name ${ARGN})
    add_test(NAME ${name} COMMAND ${CMAKE_COMMAND} -E echo "skipped: ${reason}")
    set_tests_properties(${name} PROPERTIES SKIP_REGULAR_EXPRESSION ^skipped)
  endforeach()
endfunction()

# find_obstacle([NATIVE] [UNSANITIZED] [MIMALLOC] [PROGRAMS name...])
#
# Sets `obstacle` to the reason why this build does not meet the requirements, or to nothing.
function(find_obstacle)
  cmake_parse_arguments(PARSE_ARGV 0 needs "NATIVE;UNSANITIZED;MIMALLOC" "" PROGRAMS)
  set(reason "")
  foreach(program ${needs_PROGRAMS})
    find_program(path_of_${program} ${program} NO_CACHE)
    if(NOT path_of_${program})
      set(reason "${program} is not installed")
    endif()
  endforeach()
  if(needs_MIMALLOC AND NOT MINIOBJC_MIMALLOC)
    set(reason "this build has no mimalloc")
  endif()
  if(needs_UNSANITIZED AND "${CMAKE_C_FLAGS} ${CMAKE_CXX_FLAGS}" MATCHES -fsanitize)
    set(reason "it needs a build without a sanitizer")
  endif()
  if(needs_NATIVE AND CMAKE_CROSSCOMPILING)
    set(reason "it needs a build for this machine")
  endif()
  set(obstacle "${reason}" PARENT_SCOPE)
endfunction()

# add_test_or_skip(NAME COMMAND...) adds the test, or a skip if `obstacle` is set.
function(add_test_or_skip name)
  if(obstacle)
    skip_tests("${obstacle}" ${name})
  else()
    add_test(NAME ${name} COMMAND ${ARGN})
    set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE ${skip_status})
  endif()
endfunction()
