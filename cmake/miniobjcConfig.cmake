# What find_package(miniobjc) reads. The package needs no other.
include(${CMAKE_CURRENT_LIST_DIR}/miniobjcTargets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/ObjectiveCRunPaths.cmake)
