# One process with images of all three ABIs. Each source is compiled once for each.

find_configuration_obstacle(mixed)
if(obstacle)
  skip_tests("${obstacle}" mixed)
  return()
endif()

set(here ${CMAKE_CURRENT_BINARY_DIR})
set(runtime_folder ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})
set(abis apple gnustep gcc)
objc_compiler(apple_compiler ${MINIOBJC_CLANG})
set(gnustep_compiler ${apple_compiler})
objc_compiler(gcc_compiler ${CMAKE_SYSTEM_PROCESSOR}-linux-gnu-gcc)
list(FILTER gcc_compiler EXCLUDE REGEX ^--target)

# mixed_image(OUTPUT ABI SOURCE [LIBRARIES names...] [FLAGS ...])
function(mixed_image output abi source)
  cmake_parse_arguments(PARSE_ARGV 3 arg "" "" "LIBRARIES;FLAGS")
  get_target_property(flags miniobjc_${abi} MINIOBJC_FLAGS)
  list(TRANSFORM arg_LIBRARIES REPLACE .+ "${here}/lib\\0.so")
  set(runtime -lminiobjc)
  if(abi STREQUAL apple)
    set(runtime -lminiobjc-apple)
  endif()
  add_custom_command(OUTPUT ${output} VERBATIM
    DEPENDS ${source} things.h foundation.h ${arg_LIBRARIES} check miniobjc_nonshared miniobjc_apple_nonshared
    COMMAND ${${abi}_compiler} ${flags} -O1 -fPIC -fexceptions
            ${CMAKE_CURRENT_SOURCE_DIR}/${source} -Wl,--as-needed -L${runtime_folder}
            -Wl,-rpath,${runtime_folder} ${arg_FLAGS} ${arg_LIBRARIES} ${runtime} -o ${output})
endfunction()

foreach(abi ${abis})
  mixed_image(lib${abi}_thing.so ${abi} thing.m FLAGS -shared)
endforeach()
list(TRANSFORM abis APPEND _thing OUTPUT_VARIABLE things)
foreach(abi ${abis})
  mixed_image(mixed-${abi} ${abi} mixed.m LIBRARIES ${things} FLAGS $<TARGET_FILE:check> -pthread)
  list(APPEND programs mixed-${abi})
endforeach()

mixed_image(libfoundation.so gnustep foundation.m FLAGS -shared)
mixed_image(mixed-foundation-first apple with_foundation.m LIBRARIES foundation
  FLAGS $<TARGET_FILE:check>)
mixed_image(mixed-foundation-last apple with_foundation.m LIBRARIES foundation
  FLAGS $<TARGET_FILE:check> -lminiobjc-apple)
list(APPEND programs mixed-foundation-first mixed-foundation-last)

foreach(program ${programs})
  add_test(NAME ${program} COMMAND ${CMAKE_CROSSCOMPILING_EMULATOR} ${here}/${program})
endforeach()
add_custom_target(mixed ALL DEPENDS ${programs})
add_dependencies(mixed miniobjc)
