// Autorelease pools. A thread has one stack of objects, and a pool is a position in it.
#pragma once

#include "base/thread.h"
#include "base/thread_stack.h"
#include "object/state.h"

namespace miniobjc {

struct Pools {
  ThreadStack<id> objects;
  // Where the last objc_autoreleaseReturnValue returned to, until its result is claimed.
  const uint8_t *returnedTo;
  id sendingAutoreleaseTo;
  uint32_t serial; // tells this thread's tokens from other threads'
};
[[gnu::visibility("hidden")]] extern MINIOBJC_THREAD_LOCAL Pools pools;

id autoreleaseSlowly(id object);
id autoreleaseResultSlowly(id object);

[[gnu::always_inline]] inline id autorelease(id object, id (&slowly)(id) = autoreleaseSlowly) {
  if (!hasIsa(object))
    return object;
  const auto isPlain = [](auto, auto word, Class cls) MINIOBJC_INLINED {
    return cls->has(ClassFlag::DefaultCounting) && !word.isDeallocating();
  };
  if (!inPlace(object, isPlain) || pools.objects.isFull()) [[unlikely]]
    return slowly(object);
  pools.objects.push(object);
  return object;
}

// Autoreleases the result of the exported function that this is inlined into. If the code it
// returns to claims the result at once, the object comes straight back out of the pool.
[[gnu::always_inline]] inline id autoreleaseResult(id object, const void *returnedTo) {
  if (hasIsa(object)) [[likely]]
    pools.returnedTo = static_cast<const uint8_t *>(returnedTo);
  return autorelease(object, autoreleaseResultSlowly);
}
[[gnu::always_inline]] inline id autoreleaseResult(id object) {
  return autoreleaseResult(object, __builtin_return_address(0));
}

} // namespace miniobjc
