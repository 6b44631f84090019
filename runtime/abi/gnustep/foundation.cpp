#include "abi/gnustep/foundation.h"

#include "abi/gnustep/weak_cells.h"
#include "dispatch/send.h"
#include "language/block.h"
#include "model/class_table.h"
#include "model/method.h"
#include "model/overrides.h"
#include "model/protocol.h"

#include <objc/libobjc2.h>

namespace miniobjc::gnustep {
namespace {

constinit Class poolClass = nullptr;

constexpr ForeignPools poolsAsObjects{
    .push = []() -> void * { return send(asObject(poolClass), Known::New); },
    .pop = [](void *token) { send<void>(static_cast<id>(token), Known::Release); },
    .add = [](id object) { send<void>(asObject(poolClass), internSelector("addObject:"), object); },
};

// With the marker method, NSAutoreleasePool is built on the runtime's pools. Without, it has its
// own, and the runtime's calls have to use those.
void meetPoolClass(Class cls) {
  poolClass = cls;
  hooks.weakCells = &weakCells;
  realizeLocked(cls);
  if (findMethod(cls, internSelector("_ARCCompatibleAutoreleasePool")))
    hooks.autoreleaseCallsRuntime = true;
  else if (findMethod(cls->isa, internSelector("addObject:")))
    hooks.pools = &poolsAsObjects;
}

// A dead object's class has no counting methods, so that it can report those messages too.
void meetZombieClass(Class cls) {
  realizeLocked(cls);
  for (const Known selector : {Known::Retain, Known::Release, Known::Autorelease})
    if (!implements(cls, selector))
      noteMethodChange(cls, known(selector), true);
}

} // namespace

void meetFoundation() {
  if (Class cls = poolClass ? nullptr : findClassLocked("NSAutoreleasePool"))
    meetPoolClass(cls);
  if (Class cls = findClassLocked("NSZombie"))
    meetZombieClass(cls);
  // String literals need no counting messages, whatever their root class says.
  if (Class cls = findClassLocked("NSConstantString"); cls && !cls->has(ClassFlag::Uncounted)) {
    cls->set(ClassFlag::Uncounted);
    if (cls->has(ClassFlag::Realized))
      updateFlags(cls);
  }
}

} // namespace miniobjc::gnustep

using namespace miniobjc;

BOOL objc_create_block_classes_as_subclasses_of(Class root) {
  static constinit std::atomic<bool> done = false;
  if (!root || done.exchange(true))
    return NO;
  // Only realized subclasses learn of a new root metaclass.
  for (Class cls : {&_NSConcreteStackBlock, &_NSConcreteGlobalBlock, &_NSConcreteMallocBlock})
    realized(cls);
  changeSuperclass(&_NSBlock, root);
  // Protocols can then be described and archived, provided that the root leaves counting to us.
  if (implements(root, Known::Retain) && !overrides(root, countingSelectors))
    changeSuperclass(protocolClass, root);
  return YES;
}
