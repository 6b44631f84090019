// +initialize: once for each class, superclasses first, before any other message.
#pragma once

#include "model/class.h"

namespace miniobjc {

void initializeSlowly(Class cls);

// Returns when the class's +initialize has ended, or when waiting for that would deadlock: the
// thread is in it, or is in one that it waits for. Only in the first case is the flag set.
inline Class initialized(Class cls) {
  if (!cls->has(ClassFlag::Initialized)) [[unlikely]]
    initializeSlowly(cls);
  return cls;
}

void protectInitializationAcrossFork();

} // namespace miniobjc
