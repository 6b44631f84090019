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

bool owns(const OwnerSection &section, id object) {
  const Isa isa = isaOf(object);
  return homeOf(object, isa) == Home::Isa && section.is(isa.owner());
}

Lock &lockFor(id object, id *slot) {
  if (const PackedState state{object}; homeOf(object) == Home::Isa)
    prepareForAtomics(state, load(state));
  return (*propertyLocks)[slot].lock;
}

[[gnu::noinline]] id retainUnderLock(id object, id *slot) {
  std::unique_lock held(lockFor(object, slot));
  return retainAndUnlock(*slot, held);
}

[[gnu::noinline]] id exchangeUnderLock(id object, id *slot, id value) {
  const Guard guard(lockFor(object, slot));
  return std::exchange(*slot, value);
}

[[gnu::always_inline]] inline id retainAtomically(id object, id *slot) {
  // retainQuickly ends the section early, so the slot is read only before that.
  if (const OwnerSection section; owns(section, object)) [[likely]]
    if (id value = *slot; retainQuickly(value)) [[likely]]
      return value;
  return retainUnderLock(object, slot);
}

[[gnu::always_inline]] inline id exchangeAtomically(id object, id *slot, id value) {
  if (const OwnerSection section; owns(section, object)) [[likely]]
    return std::exchange(*slot, value);
  return exchangeUnderLock(object, slot, value);
}

enum class Keep : uint8_t { Reference, Copy, MutableCopy };

[[gnu::always_inline]] inline void setProperty(id object, ptrdiff_t offset, id value, bool atomic,
                                               Keep keep) {
  if (!object)
    return;
  id *slot = slotOf(object, offset);
  if (keep == Keep::Reference)
    value = retain(value);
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
