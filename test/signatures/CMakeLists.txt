# Seeded, generated types and methods, each checked against what a compiler makes of it.
set(MINIOBJC_SIGNATURE_SEED 1 CACHE STRING "The seed of the generated signatures")
set(MINIOBJC_SIGNATURE_COUNT 150 CACHE STRING "How many signatures to generate")
find_package(Python3 3.9 REQUIRED)

set(here ${CMAKE_CURRENT_SOURCE_DIR})
add_custom_command(OUTPUT generated.m DEPENDS generate.py VERBATIM
  COMMAND Python3::Interpreter ${here}/generate.py ${MINIOBJC_SIGNATURE_SEED}
          ${MINIOBJC_SIGNATURE_COUNT} generated.m)
add_custom_target(generated_signatures DEPENDS generated.m)

function(add_signature_test name abi command)
  objc_compiler(compiler ${command})
  get_target_property(flags miniobjc_${abi} MINIOBJC_FLAGS)
  set(libraries ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})
  set(program ${CMAKE_CURRENT_BINARY_DIR}/${name})
  add_custom_command(OUTPUT ${program} DEPENDS routes.h routes.m generated.m miniobjc_nonshared
    COMMAND ${compiler} ${flags} ${ARGN} -I${here} ${here}/routes.m generated.m -o ${program}
            -L${libraries} -Wl,-rpath,${libraries} -lminiobjc VERBATIM)
  add_custom_target(signatures-${name} ALL DEPENDS ${program})
  add_dependencies(signatures-${name} miniobjc generated_signatures)
  add_test(NAME signatures.${name} COMMAND ${CMAKE_CROSSCOMPILING_EMULATOR} ${program})
endfunction()

add_signature_test(clang gnustep ${MINIOBJC_CLANG})
find_obstacle(NATIVE)
if(NOT CMAKE_C_COMPILER_ID STREQUAL "GNU")
  set(obstacle "the library is not built by GCC")
endif()
if(obstacle)
  skip_tests("${obstacle}" signatures.gcc)
else()
  add_signature_test(gcc gcc ${CMAKE_C_COMPILER} -std=gnu11 -Wno-psabi)
endif()
