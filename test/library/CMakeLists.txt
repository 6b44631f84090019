# The library as a whole: its headers, its binary, and what it does to the process around it.
find_package(Python3 3.9 REQUIRED)

function(add_script_test name)
  # By its path: CMake would run the imported target under the emulator.
  add_test(NAME library.${name} COMMAND ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/${ARGN})
endfunction()

add_script_test(exports binary.py exports ${CMAKE_READELF} ${PROJECT_SOURCE_DIR}/exports.map
  $<TARGET_FILE:miniobjc>)
add_script_test(segments binary.py segments ${CMAKE_READELF} $<TARGET_FILE:miniobjc>)
add_script_test(guest binary.py guest ${CMAKE_READELF} $<TARGET_FILE:miniobjc>)
add_script_test(landing_pads binary.py landing_pads ${CMAKE_READELF}
  $<TARGET_OBJECTS:miniobjc_layers> $<TARGET_OBJECTS:miniobjc_nonshared>)
add_script_test(layers layers.py ${PROJECT_SOURCE_DIR}/runtime)

function(add_header_test name)
  # The headers are the same for every machine and every set of flags.
  find_obstacle(NATIVE UNSANITIZED)
  add_test_or_skip(library.headers.${name} ${Python3_EXECUTABLE} ${CMAKE_CURRENT_SOURCE_DIR}/headers.py
    ${PROJECT_SOURCE_DIR}/include ${ARGN} ${warnings})
endfunction()
foreach(abi gnustep apple gcc)
  get_target_property(${abi} miniobjc_${abi} MINIOBJC_FLAGS)
endforeach()
add_header_test(gcc-c gcc -x c)
add_header_test(gcc-c++ gcc -x c++ -std=c++20)
add_header_test(gcc-objc gcc -x objective-c ${gcc})
add_header_test(clang-c ${MINIOBJC_CLANG} -x c)
add_header_test(clang-c++ ${MINIOBJC_CLANG} -x c++ -std=c++20)
add_header_test(clang-objc ${MINIOBJC_CLANG} -x objective-c ${gnustep})
add_header_test(clang-objc-arc ${MINIOBJC_CLANG} -x objective-c ${gnustep} -fobjc-arc)
add_header_test(clang-objc++-arc ${MINIOBJC_CLANG} -x objective-c++ -std=c++20 ${gnustep} -fobjc-arc)
add_header_test(clang-objc-apple ${MINIOBJC_CLANG} -x objective-c ${apple} -fobjc-arc)

add_executable(library.linked host.c)
target_link_libraries(library.linked PRIVATE check miniobjc::miniobjc)
target_link_options(library.linked PRIVATE LINKER:--no-as-needed)
add_executable(library.dlopened host.c)
target_link_libraries(library.dlopened PRIVATE check)
foreach(program library.linked library.dlopened)
  target_compile_definitions(${program} PRIVATE LIBRARY="$<TARGET_FILE:miniobjc>")
  add_dependencies(${program} miniobjc)
  add_test(NAME ${program} COMMAND ${program})
endforeach()

find_obstacle(NATIVE UNSANITIZED)
find_library(MINIOBJC_LIBCXX c++)
if(NOT MINIOBJC_LIBCXX)
  set(obstacle "libc++ is not installed")
endif()
add_test_or_skip(library.cxx_runtimes ${CMAKE_CURRENT_SOURCE_DIR}/cxx_runtimes.sh ${MINIOBJC_CLANG}
  ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})

foreach(version 4 4.6)
  set(name library.drop_in_${version})
  add_executable(${name}.linked drop_in_place.c)
  target_link_libraries(${name}.linked PRIVATE check miniobjc_as_libobjc_${version} other_blocks)
  target_link_options(${name}.linked PRIVATE LINKER:--no-as-needed)
  add_executable(${name}.opened drop_in_place.c)
  target_link_libraries(${name}.opened PRIVATE check)
  target_compile_definitions(${name}.opened PRIVATE
    OPENED="$<TARGET_FILE:miniobjc_as_libobjc_${version}>")
  foreach(program ${name}.linked ${name}.opened)
    add_test(NAME ${program} COMMAND ${program})
    # Both blocks runtimes define the classes on purpose.
    set_tests_properties(${program} PROPERTIES ENVIRONMENT ASAN_OPTIONS=detect_odr_violation=0)
  endforeach()
endforeach()

add_executable(default_zone default_zone.c)
target_link_libraries(default_zone PRIVATE miniobjc::miniobjc)

function(add_zone_test name setting output)
  add_test_or_skip(library.zone.${name} ${ARGN})
  set_tests_properties(library.zone.${name} PROPERTIES
    ENVIRONMENT OBJC_ZONE=${setting} PASS_REGULAR_EXPRESSION "^${output}\n$")
endfunction()

add_zone_test(is_chosen_in_any_letter_case System system default_zone)
add_zone_test(must_be_known arena "objc: OBJC_ZONE=arena is not one of: [a-z, ]+" default_zone)
find_obstacle(MIMALLOC)
add_zone_test(can_be_mimalloc mimalloc mimalloc default_zone)
set(obstacle "")
if(MINIOBJC_MIMALLOC)
  set(obstacle "this build has mimalloc")
endif()
add_zone_test(is_system_without_mimalloc "" system default_zone)

# A checker's report, of a leak for one, would be more output than these allow.
find_obstacle(MIMALLOC UNSANITIZED)
add_zone_test(is_mimalloc_by_default "" mimalloc default_zone)
find_obstacle(MIMALLOC UNSANITIZED NATIVE)
foreach(checker address leak)
  if(NOT obstacle)
    add_executable(default_zone_${checker} default_zone.c)
    target_link_libraries(default_zone_${checker} PRIVATE miniobjc::miniobjc -fsanitize=${checker})
  endif()
  add_zone_test(is_system_under_${checker}_sanitizer "" system default_zone_${checker})
endforeach()
find_obstacle(MIMALLOC UNSANITIZED NATIVE PROGRAMS valgrind)
add_zone_test(is_system_under_valgrind "" system
  valgrind -q --leak-check=full $<TARGET_FILE:default_zone>)
