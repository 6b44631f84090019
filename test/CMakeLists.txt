# Tests are found by their names and folders, which mirror runtime/.
#
#   FOLDER/NAME_test.cpp  GoogleTest, for a module's inside. All are linked into one program.
#   FOLDER/NAME.c         A C program on the shared object, with support/check.h. It runs on both
#                         the default zone and the system zone.
#   language/NAME.m       An Objective-C program with the same harness, built once for each
#                         configuration below whose ABI it supports: see ObjectiveC.cmake.
#   abi/ABI/NAME.m        The same, for that ABI alone.
#   drop_in/RUNTIME/NAME.m  The same, linked with that runtime's drop-in library.
#   FOLDER/CMakeLists.txt Anything else. Such a folder is left to itself.
#
# A test that cannot run in a build is registered all the same, as a skip: see Skips.cmake.

include(Skips.cmake)
find_package(GTest REQUIRED)
find_package(Threads REQUIRED)

# For the compilers that tests start themselves.
set(warnings -Wall -Wextra)
if(CMAKE_COMPILE_WARNING_AS_ERROR)
  list(APPEND warnings -Werror)
endif()

add_library(check STATIC support/check.c support/events.c)
target_include_directories(check PUBLIC support)
target_link_libraries(check PUBLIC Threads::Threads)

file(GLOB_RECURSE own_folders CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */CMakeLists.txt)
list(FILTER own_folders INCLUDE REGEX "^(abi/)?[a-z_]+/CMakeLists.txt$")
list(TRANSFORM own_folders REPLACE "/CMakeLists.txt$" "")

function(find_tests result)
  file(GLOB found CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${ARGN})
  foreach(folder support ${own_folders})
    list(FILTER found EXCLUDE REGEX "^${folder}/")
  endforeach()
  set(${result} ${found} PARENT_SCOPE)
endfunction()

find_tests(sources */*_test.cpp abi/*/*_test.cpp)
if(sources)
  add_executable(module_tests ${sources})
  target_link_libraries(module_tests PRIVATE miniobjc_layers GTest::gtest_main)
  add_test(NAME modules COMMAND module_tests)
endif()

find_tests(sources */*.c abi/*/*.c)
list(FILTER sources EXCLUDE REGEX "\\..*\\.c$")
foreach(source ${sources})
  string(REGEX REPLACE "\\.c$" "" name ${source})
  string(REPLACE / . name ${name})
  add_executable(${name} ${source})
  target_compile_options(${name} PRIVATE -fexceptions)
  target_link_libraries(${name} PRIVATE check miniobjc::miniobjc)
  add_test_or_skip(${name} ${name})
  add_test_or_skip(${name}.system-zone ${name})
  set_tests_properties(${name}.system-zone PROPERTIES ENVIRONMENT OBJC_ZONE=system)
endforeach()

include(ObjectiveC.cmake)
foreach(version ${MINIOBJC_CLANG_VERSIONS})
  foreach(level O0 O2)
    objc_configuration(gnustep-clang${version}-${level} ABI gnustep COMPILER clang-${version}
      FLAGS -${level} LIBRARIES -lminiobjc)
  endforeach()
endforeach()
include(AppleConfigurations.cmake)
include(GccConfigurations.cmake)
include(DropInConfigurations.cmake)
if(NOT 14 IN_LIST MINIOBJC_CLANG_VERSIONS)
  skip_tests("clang-14 is not installed" gnustep-clang14 apple-clang14)
endif()

foreach(folder ${own_folders})
  add_subdirectory(${folder})
endforeach()
