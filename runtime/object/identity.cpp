// An object's class: reading it, changing it, and the questions that depend on it.
#include "dispatch/send.h"
#include "model/observer.h"
#include "model/overrides.h"
#include "object/state.h"

#include <miniobjc/isa.h>

namespace miniobjc {
namespace {

uintptr_t findStackEnd() {
  pthread_attr_t attributes;
  if (pthread_getattr_np(pthread_self(), &attributes) != 0)
    return UINTPTR_MAX;
  void *start = nullptr;
  size_t size = 0;
  pthread_attr_getstack(&attributes, &start, &size);
  pthread_attr_destroy(&attributes);
  return reinterpret_cast<uintptr_t>(start) + size;
}

// A heap may lie right above a thread's stack. Where a coroutine's stack ends, we can only guess.
bool isOnStack(id object) {
  constexpr uintptr_t stackReach = uintptr_t{8} << 20;
  static MINIOBJC_THREAD_LOCAL uintptr_t stackEnd;
  const auto address = reinterpret_cast<uintptr_t>(object);
  const auto frame = reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
  if (address - frame >= stackReach)
    return false;
  if (!stackEnd)
    stackEnd = findStackEnd();
  return address < stackEnd || frame >= stackEnd;
}

// A Foundation calls object_setClass on uninitialised memory, whose first word may look packed. An
// object that really is packed has a class that the runtime knows, and is not on the stack.
bool isReallyPacked(id object, Isa isa) {
  if (isOnStack(object) || isOnSanitizersStack(object))
    return false;
  const Guard guard(*classesLock);
  return packedClasses->contains(isa.packedClass());
}

bool hasPlainRawInstances(Class cls) {
  return cls->flags().has(ClassFlag::Realized, /*butNot=*/ClassFlag::PackedIsa | ClassFlag::Meta);
}

// An object keeps the form of its isa, because that says where its count is.
[[gnu::noinline]] Class changeClass(id object, Isa old, Class cls) {
  // A Foundation marks dead objects with a word that is no class.
  const bool isClass = hasIsa(asObject(cls));
  const bool packs = isClass && realized(cls)->has(ClassFlag::PackedIsa);
  const auto packed = [&](Isa isa) {
    return isa.withoutClass().withClass(cls, cls->has(ClassFlag::HasDestructor));
  };

  if (old.isPacked() && isClass && (packs || isReallyPacked(object, old))) {
    if (!Isa::canPack(cls))
      fatal("object_setClass: the address of class %s does not fit a packed isa", nameOf(cls));
    cls->admitInstanceOf(old.packedClass()->blockGranules());
    return update(PackedState{object}, packed).cls();
  }
  const Isa next = packs && !old.word() ? packed(Isa::newborn(Owner::Shared)) : Isa::raw(cls);
  if (packs && !next.isPacked())
    admitRawInstance(cls);
  isaWord(object).store(next.word(), std::memory_order_release);
  // A class that is given another metaclass may have another +alloc.
  if (isClass && cls->has(ClassFlag::Meta) && !old.isPacked() && class_isMetaClass(old.cls())) {
    auto *changed = reinterpret_cast<Class>(object);
    const ClassGuard guard(changed);
    updateFlags(instanceClassOf(changed));
  }
  if (observer && isClass && !old.word()) [[unlikely]]
    observer->placed(object);
  return old.cls();
}

bool answersCoreMessagesItself(id object) {
  Class cls = classOf(object);
  if (cls && cls->has(ClassFlag::Meta))
    cls = instanceClassOf(cls);
  return !cls || !cls->has(ClassFlag::DefaultCore);
}

} // namespace
} // namespace miniobjc

using namespace miniobjc;

Class object_getClass(id object) {
  Class cls = classOf(object);
  while (cls && cls->has(ClassFlag::Hidden)) [[unlikely]]
    cls = cls->superclass;
  return cls;
}

const char *object_getClassName(id object) { return class_getName(classOf(object)); }

BOOL object_isClass(id object) { return class_isMetaClass(classOf(object)); }

// A Foundation calls this as each of its objects is born, and again as it dies.
Class object_setClass(id object, Class cls) {
  if (!cls)
    return nullptr;
  if (!hasIsa(object))
    return classOf(object);
  const Isa old = isaOf(object);
  if (old.isPacked() || observer || (hasIsa(asObject(cls)) && !hasPlainRawInstances(cls)))
    return changeClass(object, old, cls);
  isaWord(object).store(Isa::raw(cls).word(), std::memory_order_release);
  return old.cls();
}

void *object_getIndexedIvars(id object) {
  return hasIsa(object) ? reinterpret_cast<char *>(object) + class_getInstanceSize(classOf(object))
                        : nullptr;
}

id objc_opt_self(id object) {
  return answersCoreMessagesItself(object) ? send(object, Known::Self) : object;
}

Class objc_opt_class(id object) {
  if (answersCoreMessagesItself(object))
    return send<Class>(object, Known::Class);
  return object_isClass(object) ? reinterpret_cast<Class>(object) : classOf(object);
}

BOOL objc_opt_isKindOfClass(id object, Class cls) {
  return answersCoreMessagesItself(object) ? send<BOOL>(object, Known::IsKindOfClass, cls)
                                           : inherits(classOf(object), cls);
}

BOOL objc_opt_respondsToSelector(id object, SEL selector) {
  return answersCoreMessagesItself(object) ? send<BOOL>(object, Known::RespondsToSelector, selector)
                                           : class_respondsToSelector(classOf(object), selector);
}

id objc_retainedObject(objc_objectptr_t pointer) {
  return static_cast<id>(const_cast<void *>(pointer));
}
id objc_unretainedObject(objc_objectptr_t pointer) { return objc_retainedObject(pointer); }
objc_objectptr_t objc_unretainedPointer(id object) { return object; }

bool miniobjc_register_tagged_class(Class cls, unsigned tag) {
  if (!cls || tag == 0 || tag > TAG_MASK)
    return false;
  const Guard guard(*classesLock);
  Class holder = miniobjc_taggedClasses[tag];
  if (holder && holder != cls && pairOf(holder).origin != Origin::BuiltIn)
    return false;
  miniobjc_taggedClasses[tag] = cls;
  return true;
}
