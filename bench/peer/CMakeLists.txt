# The cases on another runtime, which is installed already. compare.py configures this once for each.
cmake_minimum_required(VERSION 3.22)
project(miniobjc_peer_cases LANGUAGES C CXX)

set(PEER "" CACHE STRING "libobjc2, objfw or gcc")
set(PEER_PREFIX "" CACHE PATH "Where the runtime is installed")
set(PEER_LIBRARY "" CACHE FILEPATH "The runtime's shared library")
set(FOUNDATION_PREFIX "" CACHE PATH "Where a GNUstep Base for libobjc2 is installed, if anywhere")

# LD_LIBRARY_PATH must be able to swap the runtime, which it cannot under the older kind of path.
add_link_options(LINKER:--enable-new-dtags)
include(../Cases.cmake)

add_library(peer INTERFACE)
string(TOUPPER ROOT_${PEER} macro)
target_compile_definitions(peer INTERFACE ${macro})
target_link_libraries(peer INTERFACE ${PEER_LIBRARY})

set(headers ${PEER_PREFIX}/include)
if(PEER STREQUAL "libobjc2")
  set(flags -fobjc-runtime=gnustep-2.2 -fblocks)
  set(topics ${modern_topics})
elseif(PEER STREQUAL "objfw")
  set(flags -fobjc-runtime=objfw-1.6)
  set(topics ${arc_topics})
elseif(PEER STREQUAL "gcc")
  # Its headers lie among GCC's own, which clang must not see.
  set(headers ${PROJECT_BINARY_DIR}/include)
  file(COPY ${PEER_PREFIX}/include/objc DESTINATION ${headers})
  set(flags -fobjc-runtime=gcc)
  set(topics ${basic_topics})
else()
  message(FATAL_ERROR "PEER is '${PEER}', not libobjc2, objfw or gcc")
endif()
target_include_directories(peer SYSTEM INTERFACE ${headers})
target_compile_options(peer INTERFACE ${flags} -fobjc-exceptions -fexceptions)
add_cases(bench-${PEER} RUNTIME peer ROOT ${PEER} TOPICS ${topics})

if(FOUNDATION_PREFIX)
  find_path(base_headers Foundation/Foundation.h REQUIRED NO_CACHE NO_DEFAULT_PATH
    PATHS ${FOUNDATION_PREFIX} PATH_SUFFIXES include include/GNUstep)
  find_library(base_library gnustep-base REQUIRED NO_CACHE NO_DEFAULT_PATH
    PATHS ${FOUNDATION_PREFIX} PATH_SUFFIXES lib lib64 lib/${CMAKE_LIBRARY_ARCHITECTURE})
  add_executable(bench-foundation EXCLUDE_FROM_ALL ../foundation/workloads.m)
  target_include_directories(bench-foundation SYSTEM PRIVATE ${base_headers})
  target_compile_definitions(bench-foundation PRIVATE GNUSTEP GNUSTEP_RUNTIME _NONFRAGILE_ABI)
  target_compile_options(bench-foundation PRIVATE -fobjc-arc)
  target_link_libraries(bench-foundation PRIVATE bench_harness ${base_library} peer)
endif()
