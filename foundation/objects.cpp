// The runtime allocates and counts the Foundation's objects, as it does on macOS. So it sees every
// last release, and can end an object's weak references and associations.
#include "glue.h"

extern "C" {
extern BOOL NSZombieEnabled, NSDeallocateZombies;
void GSDebugAllocationAdd(Class cls, id object);
void GSDebugAllocationRemove(Class cls, id object);
}

using namespace miniobjc;
using namespace miniobjc::foundation;

namespace {

id noted(id object) {
  if (object)
    GSDebugAllocationAdd(object_getClass(object), object);
  return object;
}

} // namespace

MINIOBJC_EXPORT id NSAllocateObject(Class cls, size_t extraBytes, void *) {
  return noted(class_createInstance(cls, extraBytes));
}

// This counts the ivars of an ARC subclass, which a copy of the bytes would not.
MINIOBJC_EXPORT id NSCopyObject(id object, size_t extraBytes, void *) {
  return noted(object_copy(object, extraBytes));
}

MINIOBJC_EXPORT void NSDeallocateObject(id object) {
  if (!object || object_isClass(object))
    return;
  // The Foundation makes the zombie, and keeps its memory.
  if (NSZombieEnabled && !NSDeallocateZombies) [[unlikely]] {
    objc_destructInstance(object);
    return displaced(NSDeallocateObject, "NSDeallocateObject")(object);
  }
  GSDebugAllocationRemove(object_getClass(object), object);
  object_dispose(object);
}

MINIOBJC_EXPORT void NSIncrementExtraRefCount(id object) { _objc_rootRetain(object); }

MINIOBJC_EXPORT BOOL NSDecrementExtraRefCountWasZero(id object) {
  return _objc_rootReleaseWasZero(object);
}

MINIOBJC_EXPORT size_t NSExtraRefCount(id object) {
  return std::max<size_t>(_objc_rootRetainCount(object), 1) - 1;
}

// The root's own methods have the functions above inlined.
void miniobjc::foundation::adoptRootClass(Class root) {
  const auto replace = [](Class cls, const char *name, auto *function, const char *types) {
    class_replaceMethod(cls, sel_registerName(name), MINIOBJC_IMP(function), types);
  };
  replace(
      metaclassOf(root),
      "allocWithZone:", +[](Class cls, SEL, void *zone) { return NSAllocateObject(cls, 0, zone); },
      "@@:^v");
  replace(root, "dealloc", NSDeallocateObject, "v@:");
  replace(root, "retain", _objc_rootRetain, "@@:");
  replace(root, "release", _objc_rootRelease, "Vv@:");
  replace(root, "autorelease", _objc_rootAutorelease, "@@:");
  replace(root, "retainCount", +[](id self) { return NSExtraRefCount(self) + 1; }, "Q@:");
  replace(root, "retainWeakReference", _objc_rootTryRetain, "C@:");
  replace(
      root, "allowsWeakReference", +[](id self) { return !_objc_rootIsDeallocating(self); }, "C@:");
  // This tells the runtime that ARC need not send the messages above.
  replace(root, "_ARCCompliantRetainRelease", +[] {}, "v@:");
}
