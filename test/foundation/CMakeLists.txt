# Programs on the installed GNUstep Base, built by each clang with and without optimisation.

find_obstacle(NATIVE)
if(NOT obstacle AND NOT TARGET miniobjc_foundation)
  set(obstacle "GNUstep Base is not installed, or MINIOBJC_FOUNDATION is off")
endif()
if(CMAKE_C_FLAGS MATCHES -fsanitize=thread)
  set(obstacle "ThreadSanitizer cannot see into the Foundation")
endif()
if(obstacle)
  skip_tests("${obstacle}" foundation)
  return()
endif()

set(here ${CMAKE_CURRENT_BINARY_DIR})
get_target_property(definitions miniobjc_foundation INTERFACE_COMPILE_DEFINITIONS)
list(TRANSFORM definitions PREPEND -D)
set(arg_ABI apple)
set(arg_OBJC_FLAGS -isystem ${MINIOBJC_FOUNDATION_HEADERS} ${definitions} -Wno-unused-parameter)

# A third party's library, as Debian would build it, and its imports.
add_custom_command(OUTPUT libearly.so early_imports.m DEPENDS early.m early.h miniobjc_command VERBATIM
  COMMAND gcc -shared -fPIC -isystem ${MINIOBJC_FOUNDATION_HEADERS}
    ${CMAKE_CURRENT_SOURCE_DIR}/early.m ${MINIOBJC_FOUNDATION_LIBRARY} -lobjc -o libearly.so
  COMMAND miniobjc_command imports libearly.so > early_imports.m)
add_custom_target(foundation_early DEPENDS libearly.so early_imports.m)

# As miniobjc-foundation.pc has it, which the tests of the packages use.
set(link -L${here} -Wl,-rpath,${here}:$<TARGET_FILE_DIR:miniobjc_glue> $<TARGET_FILE:miniobjc_glue>
  $<TARGET_FILE:miniobjc> $<TARGET_FILE:miniobjc_as_libobjc_4>
  $<TARGET_FILE:miniobjc_foundation_imports> ${MINIOBJC_FOUNDATION_LIBRARY}
  -L${libraries} -lminiobjc-apple -pthread)

foreach(version ${MINIOBJC_CLANG_VERSIONS})
  objc_compiler(compiler clang-${version})
  foreach(level O0 O2)
    set(configuration foundation-clang${version}-${level})
    find_configuration_obstacle(${configuration})
    set(arg_FLAGS -${level})
    set(programs "")
    foreach(name blocks_and_threads classes lifetime literals manual_counting weak_collections)
      set(program ${here}/${configuration}.${name})
      add_test_or_skip(${configuration}.${name} ${program})
      if(obstacle)
        continue()
      endif()
      # The Foundation frees little at exit.
      set_tests_properties(${configuration}.${name} PROPERTIES ENVIRONMENT ASAN_OPTIONS=detect_leaks=0)
      set(early "")
      if(name MATCHES "classes|manual_counting")
        set(early -fobjc-runtime=macosx-10.15 early_imports.m -learly)
      endif()
      objc_compile(object ${CMAKE_CURRENT_SOURCE_DIR}/${name}.m ${program}.o)
      add_custom_command(OUTPUT ${program} VERBATIM
        DEPENDS ${object} check libearly.so miniobjc_foundation_imports miniobjc_apple_nonshared
        COMMAND ${compiler} ${object} $<TARGET_FILE:check> ${early} ${link} -o ${program})
      list(APPEND programs ${program})
    endforeach()
    add_custom_target(${configuration} ALL DEPENDS ${programs})
    add_dependencies(${configuration} miniobjc_glue foundation_early)
  endforeach()
endforeach()

find_obstacle(UNSANITIZED)
add_test_or_skip(foundation.linking ${CMAKE_CURRENT_SOURCE_DIR}/linking.sh
  ${PROJECT_BINARY_DIR} ${CMAKE_INSTALL_LIBDIR} ${MINIOBJC_CLANG})
set_tests_properties(foundation.linking PROPERTIES RESOURCE_LOCK package)
