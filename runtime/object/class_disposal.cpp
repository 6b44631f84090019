// The end of a class that was made at run time. It is an object too, with weak references and
// associations.
#include "model/cache.h"
#include "model/class_table.h"
#include "object/dealloc.h"

namespace miniobjc {
namespace {

bool hasSubclasses(Class cls) {
  Class first = cls->record->firstSubclass;
  return first && (first != metaclassOf(cls) || first->record->nextSibling);
}

// Takes the class out of reach of other threads, unless it has to stay.
bool withdraw(Class cls) {
  const ClassGuard guard(cls);
  const char *obstacle = cls->has(ClassFlag::Meta)               ? "it is a metaclass"
                         : pairOf(cls).origin != Origin::Dynamic ? "it was not made at run time"
                         : hasSubclasses(cls)                    ? "it has subclasses"
                                                                 : nullptr;
  if (obstacle) {
    warn("objc_disposeClassPair: cannot dispose of class %s: %s", nameOf(cls), obstacle);
    return false;
  }
  unnameClass(cls);
  if (pairOf(cls).duplicated) // The duplicate still needs the metaclass.
    return false;
  detachFromSuperclass(cls);
  packedClasses->erase(cls);
  for (std::atomic<Class> &tagged : miniobjc_taggedClasses)
    if (tagged == cls)
      tagged = nullptr;
  return true;
}

} // namespace
} // namespace miniobjc

using namespace miniobjc;

void objc_disposeClassPair(Class cls) {
  if (!cls || !withdraw(cls))
    return;
  if (observer)
    observer->disposes(cls);
  for (Class side : {cls, metaclassOf(cls)}) {
    destruct(asObject(side), nullptr);
    freeCache(side);
  }
  Destroy()(&pairOf(cls));
  free(cls);
}
