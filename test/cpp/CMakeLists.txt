# <miniobjc/objc.hpp>, as its users' compilers see it.

# The project's compiler, with the oldest standard that the header supports.
add_executable(cpp.api api.cpp)
set_target_properties(cpp.api PROPERTIES CXX_STANDARD 17)
target_compile_options(cpp.api PRIVATE -Wpedantic -Wno-psabi)
target_link_libraries(cpp.api PRIVATE check miniobjc::miniobjc)
add_test(NAME cpp.api COMMAND cpp.api)

# One Objective-C++ source, with ARC and without. Unoptimised, so that every retain is made.
set(CMAKE_OBJCXX_COMPILER ${MINIOBJC_CLANG})
set(CMAKE_OBJCXX_FLAGS_INIT ${CMAKE_CXX_FLAGS})
enable_language(OBJCXX)
foreach(mode objc-arc no-objc-arc)
  add_executable(cpp.${mode} objcxx.mm)
  target_compile_options(cpp.${mode} PRIVATE -O0 -f${mode})
  target_link_libraries(cpp.${mode} PRIVATE check miniobjc::gnustep stdc++)
  add_test(NAME cpp.${mode} COMMAND cpp.${mode})
endforeach()

add_test(NAME cpp.same-code COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/same_code.sh ${CMAKE_CXX_COMPILER})
