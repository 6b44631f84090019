#include "object/autorelease.h"

#include "object/counting.h"

namespace miniobjc {

MINIOBJC_THREAD_LOCAL Pools pools;

namespace {

// A token is the thread's serial number above twice a position, plus one. Being odd, it is never
// mistaken for a Foundation's pool.
constexpr unsigned positionBits = 40;
constexpr uint32_t serialCount = (1U << (64 - positionBits)) - 1;
// A stack longer than this gives memory back when it is mostly unused.
constexpr size_t capacityToKeep = size_t{1} << 17;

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

// A deallocating object would be gone before the pool could release it.
id addToPool(id object) {
  if (isDeallocating(object) || (!countsItself(object) && homeOf(object) == Home::Nowhere)) {
    pools.returnedTo = nullptr; // or a claim could take the object that is on top
    return object;
  }
  if (pools.objects.isFull()) {
    if (const ForeignPools *foreign = hooks.pools) {
      foreign->add(object);
      return object;
    }
    grow();
  }
  pools.objects.push(object);
  return object;
}

} // namespace

id autoreleaseSlowly(id object) {
  // An -autorelease may call objc_autorelease, which must not send it again.
  if (!needsMessage(object, Known::Autorelease) ||
      (hooks.autoreleaseCallsRuntime && pools.objects.isStarted()) ||
      pools.sendingAutoreleaseTo == object)
    return addToPool(object);
  const Finally restore([outer = std::exchange(pools.sendingAutoreleaseTo, object)] {
    pools.sendingAutoreleaseTo = outer;
    pools.returnedTo = nullptr; // The class has seen an -autorelease, so it must see the -retain.
  });
  return send(object, Known::Autorelease);
}

} // namespace miniobjc

using namespace miniobjc;

void *objc_autoreleasePoolPush() {
  if (!pools.objects.isStarted()) [[unlikely]] {
    if (const ForeignPools *foreign = hooks.pools)
      return foreign->push();
    grow();
  }
  return reinterpret_cast<void *>(uintptr_t{pools.serial} << positionBits |
                                  (pools.objects.size() * 2 + 1));
}

void objc_autoreleasePoolPop(void *token) {
  const auto bits = reinterpret_cast<uintptr_t>(token);
  if (bits >> positionBits != pools.serial || bits % 2 == 0 || !pools.serial) [[unlikely]] {
    if (!token)
      return;
    if (const ForeignPools *foreign = hooks.pools)
      return foreign->pop(token);
    fatal("objc_autoreleasePoolPop: %p is not the token of a pool of this thread", token);
  }
  drainTo(bits % (uintptr_t{1} << positionBits) / 2);
  const size_t wanted = std::max(pools.objects.size() * 2, capacityToKeep);
  if (pools.objects.capacity() > wanted * 2) [[unlikely]]
    pools.objects.reallocate(wanted);
}

id objc_autorelease(id object) { return autorelease(object); }

id objc_retainAutorelease(id object) { return autorelease(retain(object)); }

id _objc_rootAutorelease(id object) { return hasIsa(object) ? addToPool(object) : object; }
