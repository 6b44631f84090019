# CMake does not know how to give an Objective-C program a run path on Linux, so the program would
# not find a libminiobjc.so.1 outside the system's folders. These are the values it has for C.
foreach(miniobjc_prefix CMAKE_EXECUTABLE_RUNTIME_OBJC CMAKE_SHARED_LIBRARY_RUNTIME_OBJC
                        CMAKE_EXECUTABLE_RUNTIME_OBJCXX CMAKE_SHARED_LIBRARY_RUNTIME_OBJCXX)
  set(${miniobjc_prefix}_FLAG "-Wl,-rpath," CACHE INTERNAL "")
  set(${miniobjc_prefix}_FLAG_SEP ":" CACHE INTERNAL "")
endforeach()
