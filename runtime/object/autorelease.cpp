#include "object/autorelease.h"

#include "dispatch/initialize.h"
#include "object/counting.h"

namespace miniobjc {

MINIOBJC_THREAD_LOCAL Pools pools;
constinit std::atomic<const ForeignPools *> foreignPools = nullptr;
constinit std::atomic<bool> autoreleaseMethodsCallRuntime = false;

namespace {

// A token is the thread's serial number above a position.
constexpr unsigned positionBits = 40;
constexpr uint32_t serialCount = (1U << (64 - positionBits)) - 1;
// A stack longer than this gives memory back when it is mostly unused.
constexpr size_t capacityToKeep = size_t{1} << 17;
// From one call's return address to the next's, with only a move and a marker between the calls.
constexpr uintptr_t handshakeReach = 24;

// A -dealloc may autorelease more, which moves the stack.
void drainTo(size_t position) {
  while (pools.objects.size() > position)
    release(pools.objects.pop());
}

MINIOBJC_GLOBAL ThreadExitHook exitHook([](void *) {
  drainTo(0);
  pools.objects.reset();
});

void grow() {
  static constinit std::atomic<uint32_t> threads = 0;
  if (!pools.serial)
    pools.serial = threads++ % serialCount + 1;
  exitHook.arm();
  beforeLeakCheck([] { pools.objects.wipePoppedItems(); });
  pools.objects.grow();
}

id addToPool(id object) {
  if (pools.objects.isFull()) {
    if (const ForeignPools *foreign = foreignPools) {
      foreign->add(object);
      return object;
    }
    grow();
  }
  pools.objects.push(object);
  return object;
}

// Takes the result of a call back out of the pool, if it has only just gone in.
[[gnu::always_inline]] inline bool claimResult(id object) {
  const auto here = reinterpret_cast<uintptr_t>(__builtin_return_address(0));
  if (here - std::exchange(pools.returnedTo, 0) > handshakeReach || !pools.objects.size() ||
      pools.objects.back() != object)
    return false;
  pools.objects.pop();
  return true;
}

} // namespace

id autoreleaseSlowly(id object) {
  Class cls = realized(classOf(object));
  if (cls->has(ClassFlag::Uncounted))
    return object;
  // An -autorelease may call objc_autorelease, which must not send it again.
  if (!overrides(initialized(cls), setOf(Known::Autorelease)) ||
      (autoreleaseMethodsCallRuntime && pools.objects.isStarted()) ||
      pools.sendingAutoreleaseTo == object)
    return addToPool(object);
  const Finally restore([outer = std::exchange(pools.sendingAutoreleaseTo, object)] {
    pools.sendingAutoreleaseTo = outer;
    pools.returnedTo = 0; // The class has seen an -autorelease, so it must see the -retain.
  });
  return send(object, Known::Autorelease);
}

} // namespace miniobjc

using namespace miniobjc;

void *objc_autoreleasePoolPush() {
  if (!pools.objects.isStarted()) [[unlikely]] {
    if (const ForeignPools *foreign = foreignPools)
      return foreign->push();
    grow();
  }
  return reinterpret_cast<void *>(uintptr_t{pools.serial} << positionBits | pools.objects.size());
}

void objc_autoreleasePoolPop(void *token) {
  const auto bits = reinterpret_cast<uintptr_t>(token);
  if (bits >> positionBits != pools.serial || !token) [[unlikely]] {
    if (!token)
      return;
    if (const ForeignPools *foreign = foreignPools)
      return foreign->pop(token);
    fatal("objc_autoreleasePoolPop: %p is not the token of a pool of this thread", token);
  }
  drainTo(bits & ((uintptr_t{1} << positionBits) - 1));
  const size_t wanted = std::max(pools.objects.size() * 2, capacityToKeep);
  if (pools.objects.capacity() > wanted * 2) [[unlikely]]
    pools.objects.reallocate(wanted);
}

id objc_autorelease(id object) { return autorelease(object); }

id objc_retainAutorelease(id object) { return autorelease(retain(object)); }

id objc_autoreleaseReturnValue(id object) { return autoreleaseResult(object); }

id objc_retainAutoreleaseReturnValue(id object) { return autoreleaseResult(retain(object)); }

id objc_retainAutoreleasedReturnValue(id object) {
  return claimResult(object) ? object : retain(object);
}

id objc_unsafeClaimAutoreleasedReturnValue(id object) {
  if (claimResult(object))
    objc_release(object);
  return object;
}

id _objc_rootAutorelease(id object) {
  return hasIsa(object) && !classOf(object)->has(ClassFlag::Uncounted) ? addToPool(object) : object;
}
