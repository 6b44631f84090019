# How the cases become a program. Shared by the project's own build and by the builds for peers.

include(${CMAKE_CURRENT_LIST_DIR}/../cmake/Clang.cmake)
set(CMAKE_OBJC_COMPILER ${MINIOBJC_CLANG})
enable_language(OBJC)
find_package(benchmark REQUIRED)

set(bench ${CMAKE_CURRENT_LIST_DIR})
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
include_directories(${bench})
# Aligned loops keep the luck of code placement out of the two-nanosecond cases.
add_compile_options(-O2 "$<$<COMPILE_LANGUAGE:OBJC>:-falign-loops=64;-Wno-unused-parameter>"
  $<$<COMPILE_LANGUAGE:OBJC>:-Wno-missing-field-initializers>)

add_library(bench_empty SHARED EXCLUDE_FROM_ALL ${bench}/harness/empty.c)
add_library(bench_harness OBJECT EXCLUDE_FROM_ALL ${bench}/harness/harness.cpp)
target_compile_features(bench_harness PRIVATE cxx_std_20)
target_compile_definitions(bench_harness PRIVATE
  BENCH_COMPILER="${CMAKE_OBJC_COMPILER_ID} ${CMAKE_OBJC_COMPILER_VERSION}")
target_link_libraries(bench_harness PUBLIC benchmark::benchmark ${CMAKE_DL_LIBS})

# The topics that every runtime runs, those that need ARC's entry points, and those that need more.
set(basic_topics classes baseline allocation threads sending language reflection loading)
set(arc_topics ${basic_topics} counting properties_arc programs_arc)
set(modern_topics ${arc_topics} blocks dynamic)

# The program `name`. RUNTIME is a target with the flags and the library; ROOT is a file in roots/.
function(add_cases name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "RUNTIME;ROOT" "TOPICS")
  list(TRANSFORM arg_TOPICS REPLACE "(.+)" "${bench}/cases/\\1.m" OUTPUT_VARIABLE sources)
  if(arg_ROOT)
    set(root ${bench}/roots/${arg_ROOT}.m)
  endif()
  add_executable(${name} EXCLUDE_FROM_ALL ${sources} ${root})
  set_target_properties(${name} PROPERTIES ENABLE_EXPORTS ON) # plug-ins subclass the root class
  target_link_libraries(${name} PRIVATE bench_harness bench_empty ${arg_RUNTIME})
  list(FILTER sources INCLUDE REGEX "_arc\\.m$")
  set_source_files_properties(${sources} PROPERTIES COMPILE_OPTIONS -fobjc-arc)

  foreach(count 500 5000)
    set(classes ${name}-classes-${count})
    add_library(${classes} OBJECT EXCLUDE_FROM_ALL ${bench}/startup/many_classes.m)
    target_compile_definitions(${classes} PRIVATE CLASSES=${count})
    target_compile_options(${classes} PRIVATE -O0 -g0) # only the metadata matters
    target_link_libraries(${classes} PUBLIC ${arg_RUNTIME})
    add_executable(${name}-program-${count} EXCLUDE_FROM_ALL ${root})
    add_library(${name}-plugin-${count} MODULE EXCLUDE_FROM_ALL)
    foreach(image ${name}-program-${count} ${name}-plugin-${count})
      set_target_properties(${image} PROPERTIES PREFIX "" SUFFIX "" LINKER_LANGUAGE C)
      target_link_libraries(${image} PRIVATE ${classes})
      add_dependencies(${name} ${image})
    endforeach()
  endforeach()
  set_target_properties(${name}-classes-5000 PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
endfunction()
