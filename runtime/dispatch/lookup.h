// What a send does when the cache has no answer, and the same search for callers in C++.
#pragma once

#include "model/cache.h"

namespace miniobjc {

// Runs +initialize, searches, asks the class's resolver and fills the cache. Null if the class has
// no such method.
IMP lookUpSlowly(Class cls, SEL selector);

inline IMP lookUp(Class cls, SEL selector) {
  const Probe found = probeCache(cls, selector->key);
  return found.isImplemented() ? found.bucket->imp.load(std::memory_order_acquire)
                               : lookUpSlowly(cls, selector);
}

// The class of a receiver that is not nil. Aborts for a tagged pointer that has none.
Class receiverClass(id receiver, SEL selector);

// The method for a message that missed the cache, or null. `start` is null except in a send to
// super.
IMP lookUpAfterMiss(id receiver, SEL selector, Class start, bool inTwoSteps);

// The same for the trampolines; never null. Forwarding may replace the receiver.
extern "C" [[gnu::visibility("hidden")]] IMP miniobjc_resolveSend(id *receiver, SEL selector,
                                                                  bool stret, Class start);

} // namespace miniobjc
