// The choice of the C++ runtime that throws and catches for Objective-C.
//
// It is the process's own, if there is one at start-up. A C program has none, so the runtime opens
// libstdc++ for itself, and gives way if the first image that mixes Objective-C with C++ brings
// libc++: that image's handlers understand no other.
#pragma once

namespace miniobjc {

// Takes the dlopen handle of each library of Objective-C, as that is loaded.
void considerCxxRuntimeOf(void *image);

bool cxxRuntimeWasReplaced();

// Calls `function` once for each C++ runtime, and returns what it gave for the present one.
template <auto function> const auto &oncePerCxxRuntime() {
  if (cxxRuntimeWasReplaced()) [[unlikely]] {
    static const auto second = function();
    return second;
  }
  static const auto first = function();
  return first;
}

} // namespace miniobjc
