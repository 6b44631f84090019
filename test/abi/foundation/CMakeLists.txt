# Programs linked in many ways against a stand-in for a Foundation. The linkers are the host's, and
# the preloading would come ahead of a sanitizer's runtime.
find_obstacle(NATIVE UNSANITIZED)
list(GET MINIOBJC_CLANG_VERSIONS -1 version)
add_test_or_skip(abi.foundation.linking
  ${CMAKE_CURRENT_SOURCE_DIR}/linking.sh ${version} ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})
