# The ways in which users get miniobjc, each with the programs that the README shows.

if(CMAKE_CROSSCOMPILING OR NOT CMAKE_BUILD_TYPE STREQUAL Release)
  return()
endif()

set(routes prefix fetched)
find_program(MINIOBJC_DPKG dpkg)
if(MINIOBJC_DPKG)
  list(APPEND routes deb)
endif()
foreach(route ${routes})
  add_test(NAME package.${route}
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/route.sh ${route} ${PROJECT_BINARY_DIR})
  # An installation writes its manifest into the build tree.
  set_tests_properties(package.${route} PROPERTIES RESOURCE_LOCK package)
endforeach()
set_tests_properties(package.fetched PROPERTIES PROCESSORS 2)
