// How an object dies.
#pragma once

#include "dispatch/send.h"
#include "model/observer.h"
#include "zone/recycler.h"

namespace miniobjc {

// Runs the destructors of `part` and its superclasses, then ends all that the runtime's tables hold
// for the object. `part` may be null.
void destruct(id object, const ClassPair *part);

void freeObservedBlock(void *block, Granules granules);

// Takes back a block of the default zone.
[[gnu::always_inline]] inline void freeBlock(void *block, Granules granules) {
  if (observer) [[unlikely]]
    return freeObservedBlock(block, granules);
  recycleOrFree(block, granules);
}

// Returns the memory of a destructed object to its zone, or else to malloc.
void freeObject(id object);

void sendDealloc(id object);

// Follows the last release.
inline void deallocate(id object, ClassFlags flags) {
  if (flags.has(ClassFlag::DefaultDealloc))
    _objc_rootDealloc(object);
  else
    sendDealloc(object);
}

} // namespace miniobjc
