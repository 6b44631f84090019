// What compilers call for synthesized property accessors.
//
// An atomic property of an object that has an owner needs no lock on the owner's thread, because
// any other thread takes the object away before it touches the property.
#include "object/autorelease.h"
#include "object/pin.h"

#include <objc/objc-sync.h>

namespace miniobjc {
namespace {

MINIOBJC_GLOBAL Immortal<Striped<Nothing, Rank::Properties>> propertyLocks;

id *slotOf(id object, ptrdiff_t offset) {
  return reinterpret_cast<id *>(reinterpret_cast<char *>(object) + offset);
}

Lock &lockFor(id object, id *slot) {
  inPlace(object, [](auto state, auto old, Class) { return prepareForAtomics(state, old); });
  return (*propertyLocks)[slot].lock;
}

[[gnu::noinline]] id retainUnderLock(id object, id *slot) {
  std::unique_lock held(lockFor(object, slot));
  return retainAndUnlock(*slot, held);
}

[[gnu::noinline]] id exchangeUnderLock(id object, id *slot, id value) {
  const Guard guard(lockFor(object, slot));
  id old = *slot;
  std::atomic_ref(*slot).store(value, std::memory_order_relaxed);
  return old;
}

// Returns what `action` makes of the owner's sequences and the slot's content, or false if the
// object can have no owner.
template <class Action>
[[gnu::always_inline]] inline bool withOwnSlot(id object, id *slot, Action action) {
  return inPlace(object, [=](auto state, auto old, Class) MINIOBJC_INLINED {
    return action(state.asOwner(), state.owner(old),
                  std::atomic_ref(*slot).load(std::memory_order_relaxed));
  });
}

// Once the object is taken away, its value may be freed. So that is read in a sequence too.
[[gnu::always_inline]] inline id retainAtomically(id object, id *slot) {
  id result = nullptr;
  const auto quickly = [&](Sequence asOwner, Owner owner, id value) MINIOBJC_INLINED {
    if (!hasIsa(result = value))
      return true;
    const Isa isa(asOwner.load(value));
    return isa.isPacked() && isa.owner() == owner && isa.canRetain() &&
           packedCountingIsDefault.load(std::memory_order_relaxed) &&
           asOwner.replace(value, isa.word(), isa.retained().word());
  };
  return withOwnSlot(object, slot, quickly) ? result : retainUnderLock(object, slot);
}

[[gnu::always_inline]] inline id exchangeAtomically(id object, id *slot, id value) {
  id result = nullptr;
  const auto quickly = [&](Sequence asOwner, Owner, id old) MINIOBJC_INLINED {
    return asOwner.replace(static_cast<void *>(slot), reinterpret_cast<uintptr_t>(result = old),
                           reinterpret_cast<uintptr_t>(value));
  };
  return withOwnSlot(object, slot, quickly) ? result : exchangeUnderLock(object, slot, value);
}

enum class Keep : uint8_t { Reference, Copy, MutableCopy };

// Its root class may be libobjc2's. A value that has only -copyWithZone: still gets that.
[[gnu::noinline]] id copyForRawObject(id object, id value) {
  Class cls = classOf(value);
  const bool sendsCopy =
      cls && dialectOf(realized(classOf(object))).settersSendCopy &&
      (implements(realized(cls), Known::Copy) || !implements(cls, Known::CopyWithZone));
  return send(value, sendsCopy ? Known::Copy : Known::CopyWithZone, nullptr);
}

[[gnu::always_inline]] inline void setProperty(id object, ptrdiff_t offset, id value, bool atomic,
                                               Keep keep) {
  if (!object)
    return;
  id *slot = slotOf(object, offset);
  if (keep == Keep::Reference)
    value = retain(value);
  else if (keep == Keep::Copy && !isaOf(object).isPacked())
    value = copyForRawObject(object, value);
  else
    value =
        send(value, keep == Keep::Copy ? Known::CopyWithZone : Known::MutableCopyWithZone, nullptr);
  if (!atomic)
    return release(std::exchange(*slot, value));
  Pin::releaseWhenUnpinned(exchangeAtomically(object, slot, value));
}

} // namespace
} // namespace miniobjc

using namespace miniobjc;

id objc_getProperty(id object, SEL, ptrdiff_t offset, BOOL atomic) {
  if (!object || offset == 0)
    return asObject(classOf(object));
  id *slot = slotOf(object, offset);
  return atomic ? autoreleaseResult(retainAtomically(object, slot)) : *slot;
}

void objc_setProperty(id object, SEL, ptrdiff_t offset, id value, BOOL atomic, signed char copy) {
  setProperty(object, offset, value, atomic,
              copy == 0   ? Keep::Reference
              : copy == 2 ? Keep::MutableCopy
                          : Keep::Copy);
}

void objc_setProperty_atomic(id object, SEL, id value, ptrdiff_t offset) {
  setProperty(object, offset, value, true, Keep::Reference);
}
void objc_setProperty_nonatomic(id object, SEL, id value, ptrdiff_t offset) {
  setProperty(object, offset, value, false, Keep::Reference);
}
void objc_setProperty_atomic_copy(id object, SEL, id value, ptrdiff_t offset) {
  setProperty(object, offset, value, true, Keep::Copy);
}
void objc_setProperty_nonatomic_copy(id object, SEL, id value, ptrdiff_t offset) {
  setProperty(object, offset, value, false, Keep::Copy);
}

// The call does not say which side is the ivar.
void objc_copyStruct(void *to, const void *from, ptrdiff_t size, BOOL atomic, BOOL) {
  std::optional<LockPair> locks;
  if (atomic)
    locks.emplace((*propertyLocks)[to].lock, (*propertyLocks)[from].lock);
  memmove(to, from, size);
}

// The assignment is user code, so it runs under monitors that belong to these two addresses alone.
// They are tagged, so that neither is read as an object.
void objc_copyCppObjectAtomic(void *to, const void *from, void (*assign)(void *, const void *)) {
  const auto monitorOf = [](const void *address) {
    return reinterpret_cast<id>(reinterpret_cast<uintptr_t>(address) << 3 | TAG_MASK);
  };
  const auto [first, second] = std::minmax({monitorOf(to), monitorOf(from)});
  objc_sync_enter(first);
  objc_sync_enter(second);
  const Finally leave([first = first, second = second] {
    objc_sync_exit(second);
    objc_sync_exit(first);
  });
  assign(to, from);
}
