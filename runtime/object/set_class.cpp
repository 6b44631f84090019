// object_setClass, which both changes the class of a live object and makes an object of fresh
// memory.
#include "model/observer.h"
#include "model/overrides.h"
#include "object/state.h"

namespace miniobjc {
namespace {

struct Stack {
  void *start = nullptr;
  size_t size = 0;
};
MINIOBJC_GLOBAL PerThread<Stack> stacks;

// A heap may lie right above a stack. A coroutine's stack has no known end, so it does not count.
bool isOnStack(id object) {
  constexpr uintptr_t stackReach = uintptr_t{8} << 20;
  const auto address = reinterpret_cast<uintptr_t>(object);
  if (address - reinterpret_cast<uintptr_t>(__builtin_frame_address(0)) >= stackReach)
    return false;
  Stack &stack = *stacks;
  if (pthread_attr_t own; !stack.size && pthread_getattr_np(pthread_self(), &own) == 0) {
    pthread_attr_getstack(&own, &stack.start, &stack.size);
    pthread_attr_destroy(&own);
  }
  return address - reinterpret_cast<uintptr_t>(stack.start) < stack.size;
}

// The memory may be uninitialised, with a first word that only looks packed. An object that really
// is packed has a class that the runtime knows, and is not on the stack.
bool isReallyPacked(id object, Isa isa) {
  if (homeOf(object, isa) != Home::Isa || isOnStack(object) || isOnSanitizersStack(object))
    return false;
  const Guard guard(*classesLock);
  return packedClasses->contains(isa.packedClass());
}

Class changePackedClass(id object, Class cls) {
  if (!Isa::canPack(cls))
    fatal("object_setClass: the address of class %s does not fit a packed isa", nameOf(cls));
  if (!cls->has(ClassFlag::PackedIsa)) {
    const Guard guard(*classesLock);
    packedClasses->insert(cls);
  }
  cls->admitInstanceOf(classOf(object)->blockGranules());
  const auto changed = [cls](Isa isa) {
    // An owner trusts the class to have been initialized, and to be one that is watched for
    // overrides.
    if (isThread(isa.owner()) && !cls->has(ClassFlag::PackedIsa | ClassFlag::Initialized))
      isa = isa.withOwner(Owner::Shared);
    return isa.withoutClass().withClass(cls, cls->has(ClassFlag::HasDestructor));
  };
  return update(PackedState{object}, changed).cls();
}

// A class that is given another metaclass may have another +alloc.
void noteNewMetaclass(Class cls) {
  const ClassGuard guard(cls);
  updateFlags(instanceClassOf(cls));
}

// An object keeps the form of its isa, because that says where its count is.
[[gnu::noinline]] Class changeClass(id object, Isa old, Class cls) {
  realized(cls);
  if (isReallyPacked(object, old))
    return changePackedClass(object, cls);

  isaWord(object).store(Isa::raw(cls).word(), std::memory_order_release);
  if (!hasIsa(reinterpret_cast<id>(old.word()))) {
    place(object);
    if (observer && !old.word()) [[unlikely]]
      observer->placed(object);
  } else if (cls->has(ClassFlag::Meta) && class_isMetaClass(old.cls())) {
    noteNewMetaclass(reinterpret_cast<Class>(object));
  }
  return old.cls();
}

} // namespace
} // namespace miniobjc

using namespace miniobjc;

// A Foundation calls this as each of its objects is born, and again as it dies, with a word that is
// no class.
Class object_setClass(id object, Class cls) {
  if (!cls || !hasIsa(object))
    return cls ? classOf(object) : nullptr;
  const Isa old = isaOf(object);
  if (!hasIsa(asObject(cls)) || (!old.word() && !observer && cls->has(ClassFlag::Realized))) {
    isaWord(object).store(Isa::raw(cls).word(), std::memory_order_release);
    if (!old.word())
      place(object);
    return old.cls();
  }
  return changeClass(object, old, cls);
}
