cmake_minimum_required(VERSION 3.22)
project(miniobjc
  VERSION 1.0.0
  DESCRIPTION "Apple's Objective-C runtime behaviour on Linux"
  LANGUAGES C CXX ASM)

if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux" OR NOT CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|aarch64)$")
  message(FATAL_ERROR "miniobjc needs Linux on x86-64 or arm64")
endif()

option(MINIOBJC_MIMALLOC "Allocate objects with mimalloc" ON)
option(MINIOBJC_FOUNDATION "Build the modules for GNUstep Base and GUI, if those are installed" ON)
option(MINIOBJC_UNITY "Compile each folder of the runtime as one unit, which is quicker" OFF)
option(MINIOBJC_BENCHMARKS "Build the benchmarks" OFF)
option(MINIOBJC_COVERAGE "Count the lines of the library that run" OFF)
option(MINIOBJC_EXAMPLES "Build the examples" OFF)

if(PROJECT_IS_TOP_LEVEL)
  option(BUILD_TESTING "Build the tests" ON)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
  endif()
endif()

include(GNUInstallDirs)
# The build tree has the layout of an installation.
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
add_compile_options(-Wall -Wextra)
# A parent project that names no build type still gets an optimised runtime.
add_compile_options("$<$<CONFIG:>:-O3;-DNDEBUG>")
# Some of a parent's settings would break it: files find each other by name, an archive's members
# are linked one by one, and an Objective-C exception is a C++ exception.
foreach(configuration ${CMAKE_BUILD_TYPE} ${CMAKE_CONFIGURATION_TYPES})
  string(TOUPPER ${configuration} configuration)
  set(CMAKE_${configuration}_POSTFIX "")
endforeach()
set(CMAKE_UNITY_BUILD OFF)
if(NOT PROJECT_IS_TOP_LEVEL)
  add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-fexceptions;-frtti;-fvisibility=default>")
endif()

include(cmake/ObjectiveCRunPaths.cmake)
include(cmake/Runtime.cmake)
include(cmake/Install.cmake)
add_subdirectory(tools)
if(MINIOBJC_FOUNDATION AND NOT CMAKE_CROSSCOMPILING)
  add_subdirectory(foundation)
endif()

if((PROJECT_IS_TOP_LEVEL AND BUILD_TESTING) OR MINIOBJC_EXAMPLES OR MINIOBJC_BENCHMARKS)
  include(cmake/Clang.cmake)
endif()
if(PROJECT_IS_TOP_LEVEL AND BUILD_TESTING)
  enable_testing()
  add_subdirectory(test)
endif()
if(MINIOBJC_EXAMPLES)
  add_subdirectory(examples)
endif()
if(MINIOBJC_BENCHMARKS)
  add_subdirectory(bench)
endif()
