// The observer, which passes what it hears to the tools that are running.
#pragma once

#include "trace.h"

namespace miniobjc {

struct Tools {
  bool census = false, stacks = false, zombies = false, sanitizer = false, memcheck = false;
  std::atomic<const char *> layoutToShow = nullptr;
};
extern Tools tools;
extern Immortal<Trace> trace;

// Installs the observer for the tools that are now running.
void observe();

// Shows the class's layout if it is the one asked for, and has not been shown.
void offerLayout(Class cls);

} // namespace miniobjc
