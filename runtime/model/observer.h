// How a tool hears what the runtime does. An object's birth and death each test for the observer.
// Sends and counting do so only on their slow paths, where the observer can ask to have them.
#pragma once

#include "model/class.h"

namespace miniobjc {

struct Observer {
  // These two run under classesLock.
  bool (*wantsCounts)(Class cls);
  bool (*mayCache)(Class cls, const Selector *key);

  // An exported function has been asked for an instance of `cls`, which may be null. Returns that.
  Class (*enters)(Class cls, const char *function);
  // A message missed the cache of `cls`. A null IMP means that it will be forwarded.
  void (*sent)(id receiver, SEL selector, Class cls, IMP imp, bool inTwoSteps);
  // The object has its isa and is not yet constructed. Returns it.
  id (*born)(id object, size_t size);
  // The object has a class though the runtime did not allocate it.
  void (*placed)(id object);
  // The count is about to change.
  void (*counts)(id object, int change);
  // A block is about to return to the default heap. True if the observer keeps it instead.
  bool (*died)(void *block);
  // The same for an explicit zone, which always gets its block.
  void (*leavesZone)(void *block);
  // The class is about to be freed.
  void (*disposes)(Class cls);
};

// Set at most once, before there are other threads.
[[gnu::visibility("hidden")]] inline constinit const Observer *observer = nullptr;

inline Class announce(Class cls, const char *function) {
  if (observer) [[unlikely]]
    return observer->enters(cls, function);
  return cls;
}

} // namespace miniobjc
