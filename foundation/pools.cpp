// An NSAutoreleasePool is a section of the runtime's stack of autoreleased objects, like an
// @autoreleasepool. So the two nest freely, and ARC can take a result straight back out of either.
#include "glue.h"

#include <objc/libobjc2.h>

extern "C" id NSAllocateObject(Class cls, size_t extraBytes, void *zone);

namespace miniobjc::foundation {
namespace {

// The pool object lies on the stack between two tokens. If an exception skips its -drain, the
// enclosing pool thus releases it.
struct Pool {
  void *below, *above;
  size_t countAbove;
  id parent;
  bool ending;
};

[[gnu::tls_model("initial-exec")]] constinit thread_local id current = nullptr;

Pool &poolOf(id object) { return *static_cast<Pool *>(object_getIndexedIvars(object)); }

id begin(id self) {
  Pool &pool = poolOf(self);
  pool.parent = std::exchange(current, self);
  pool.below = objc_autoreleasePoolPush();
  _objc_rootAutorelease(self);
  pool.above = objc_autoreleasePoolPush();
  pool.countAbove = objc_arc_autorelease_count_np();
  return self;
}

// The Foundation's -release and -drain both send -dealloc.
void end(Class poolClass, id self) {
  Pool &pool = poolOf(self);
  if (pool.ending)
    return;
  if (pool.below) {
    objc_autoreleasePoolPop(pool.above);
    pool.ending = true;
    objc_autoreleasePoolPop(pool.below);
    current = pool.parent;
  }
  sendSuper(poolClass, self, "dealloc"_sel);
}

} // namespace

void adoptPools() {
  Class cls = classNamed("NSAutoreleasePool"), meta = metaclassOf(cls);
  replaceMethod(meta, "allocWithZone:", [](Class self, void *zone) {
    return NSAllocateObject(self, sizeof(Pool), zone);
  });
  replaceMethod(meta, "currentPool", [](Class) { return current; });
  replaceMethod(cls, "init", [](id self) { return begin(self); });
  replaceMethod(cls, "dealloc", [cls](id self) { end(cls, self); });
  replaceMethod(cls, "emptyPool", [](id self) { objc_autoreleasePoolPop(poolOf(self).above); });
  replaceMethod(cls, "autoreleaseCount", [](id self) -> unsigned {
    return objc_arc_autorelease_count_np() - poolOf(self).countAbove;
  });
  replaceMethod(cls, "_ARCCompatibleAutoreleasePool", [](id) {});
  const auto add = +[](id, SEL, id object) { _objc_rootAutorelease(object); };
  const auto count = +[](id, SEL, id object) -> unsigned {
    return objc_arc_autorelease_count_for_object_np(object);
  };
  for (Class side : {cls, meta}) {
    class_replaceMethod(side, "addObject:"_sel, MINIOBJC_IMP(add), "v@:@");
    class_replaceMethod(side, "autoreleaseCountForObject:"_sel, MINIOBJC_IMP(count), "I@:@");
  }
}

} // namespace miniobjc::foundation
