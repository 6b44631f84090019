// How a tool hears what the runtime does. Only slow paths look for the observer, and it brings a
// class's instances there by withholding the flags of the fast ones.
#pragma once

#include "model/class.h"

namespace miniobjc {

struct Observer {
  // These two run under classesLock.
  ClassFlags (*withholds)(Class cls);
  bool (*mayCache)(Class cls, const Selector *key);

  // `function` found one of `flags` off. True if it is to take the fast path all the same.
  bool (*decides)(const char *function, Class cls, ClassFlag flags);
  // A message missed the cache of `cls`. A null IMP means that it will be forwarded.
  void (*sent)(id receiver, SEL selector, Class cls, IMP imp, bool inTwoSteps);
  // The object has its isa and is not yet constructed. Returns it.
  id (*born)(id object, size_t size, const char *function);
  // The object has a class though the runtime did not allocate it.
  void (*placed)(id object);
  // The count is about to change.
  void (*counts)(id object, int change);
  // Disposes of a block of the default heap, in place of recycleOrFree.
  void (*frees)(void *block, uint8_t granules);
  // The block is about to return to an explicit zone. Others pass through defaultHeap.deallocate.
  void (*leavesZone)(void *block);
};

// Set at most once, before there are other threads.
[[gnu::visibility("hidden")]] inline constinit const Observer *observer = nullptr;

} // namespace miniobjc
