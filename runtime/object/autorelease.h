// Autorelease pools. A thread has one stack of objects, and a pool is a position in it.
#pragma once

#include "base/thread.h"
#include "base/thread_stack.h"
#include "model/class.h"

namespace miniobjc {

struct Pools {
  ThreadStack<id> objects;
  // Where the last objc_autoreleaseReturnValue returned to, until its result is claimed.
  uintptr_t returnedTo;
  id sendingAutoreleaseTo;
  uint32_t serial; // tells this thread's tokens from other threads'
};
[[gnu::visibility("hidden")]] extern MINIOBJC_THREAD_LOCAL Pools pools;

// A Foundation that keeps pools of its own. If set before the first use, it gets all the work.
struct ForeignPools {
  void *(*push)();
  void (*pop)(void *token);
  void (*add)(id object);
};
extern std::atomic<const ForeignPools *> foreignPools;

// Set for a Foundation whose -autorelease ends in objc_autorelease, which then sends it only on a
// thread that has no pool yet.
extern std::atomic<bool> autoreleaseMethodsCallRuntime;

id autoreleaseSlowly(id object);

[[gnu::always_inline]] inline id autorelease(id object) {
  if (!hasIsa(object))
    return object;
  if (!isaOf(object).cls()->has(ClassFlag::DefaultCounting) || pools.objects.isFull()) [[unlikely]]
    return autoreleaseSlowly(object);
  pools.objects.push(object);
  return object;
}

// Autoreleases the result of the exported function that this is inlined into. If the code it
// returns to claims the result at once, the object comes straight back out of the pool.
[[gnu::always_inline]] inline id autoreleaseResult(id object) {
  pools.returnedTo = reinterpret_cast<uintptr_t>(__builtin_return_address(0));
  return autorelease(object);
}

} // namespace miniobjc
