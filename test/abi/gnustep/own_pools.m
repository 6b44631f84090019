// A Foundation whose NSAutoreleasePool keeps the objects itself, and whose objects count
// themselves.
#include "check.h"

#include <objc/hooks.h>
#include <objc/objc-arc.h>
#include <objc/runtime.h>

#include <sys/mman.h>

static id pooled;
static void *poolMemory;
static int openPools;

OBJC_ROOT_CLASS
@interface NSAutoreleasePool {
  Class isa;
}
@end
@implementation NSAutoreleasePool
+ (id)new {
  ++openPools;
  return poolMemory ? objc_constructInstance(self, poolMemory) : class_createInstance(self, 0);
}
+ (void)addObject:(id)object {
  pooled = object;
}
- (oneway void)release {
  --openPools;
  poolMemory ? objc_destructInstance(self) : object_dispose(self);
}
@end

OBJC_ROOT_CLASS
@interface Counter {
  Class isa;
@public
  int retains;
}
@end
@implementation Counter
- (id)retain {
  ++retains;
  return self;
}
@end

TEST(the_runtimes_calls_use_the_foundations_pools) {
  id object = class_createInstance(objc_getClass("Counter"), 0);
  void *pool = objc_autoreleasePoolPush();
  objc_autorelease(object);
  CHECK(openPools == 1 && pooled == object);
  objc_autoreleasePoolPop(pool);
  CHECK_EQUAL(openPools, 0);
  object_dispose(object);
}

// The heap of a program that is not position-independent lies there.
TEST(a_foundations_pool_at_a_low_address_is_not_taken_for_a_token_of_the_runtimes) {
  void *const low = (void *)0x20000000;
  poolMemory = mmap(low, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (poolMemory != low)
    SKIP("no memory is to be had at a low address");
  void *pool = objc_autoreleasePoolPush();
  CHECK(pool == low && openPools == 1);
  objc_autoreleasePoolPop(pool);
  CHECK_EQUAL(openPools, 0);
}

static id onlyOnce(id object) { return ((Counter *)object)->retains ? nil : object; }

TEST(a_weak_load_asks_the_hook_before_it_retains) {
  Counter *object = class_createInstance(objc_getClass("Counter"), 0);
  id weak;
  objc_initWeak(&weak, object);
  _objc_weak_load = onlyOnce;
  CHECK(objc_loadWeakRetained(&weak) == object);
  CHECK(!objc_loadWeakRetained(&weak));
  CHECK_EQUAL(object->retains, 1);
  CHECK(objc_delete_weak_refs(object));
  object_dispose(object);
}
