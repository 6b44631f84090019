# Programs linked in many ways against a stand-in for a Foundation. The linkers are the host's, and
# the preloading would come ahead of a sanitizer's runtime.
if(CMAKE_CROSSCOMPILING OR "${CMAKE_C_FLAGS} ${CMAKE_CXX_FLAGS}" MATCHES "-fsanitize")
  return()
endif()
list(GET MINIOBJC_CLANG_VERSIONS -1 version)
add_test(NAME abi.foundation.linking
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/linking.sh ${version} ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})
