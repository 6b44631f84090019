# The ways in which users get miniobjc, each with the programs that the README shows.

set(deb_needs dpkg)
set(fetched_needs git)
foreach(route prefix fetched deb)
  find_obstacle(NATIVE PROGRAMS ${${route}_needs})
  if(NOT CMAKE_BUILD_TYPE STREQUAL Release)
    set(obstacle "it needs a release build")
  endif()
  add_test_or_skip(package.${route}
    ${CMAKE_CURRENT_SOURCE_DIR}/route.sh ${route} ${PROJECT_BINARY_DIR})
  # An installation writes its manifest into the build tree.
  set_tests_properties(package.${route} PROPERTIES RESOURCE_LOCK package)
endforeach()
set_tests_properties(package.fetched PROPERTIES PROCESSORS 2)
