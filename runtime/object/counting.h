// Reference counts. The fast paths are here, to be inlined; counting.cpp has the rest.
#pragma once

#include "model/overrides.h"
#include "object/dealloc.h"
#include "object/state.h"

#include <objc/objc-arc.h>

namespace miniobjc {

// Whether the runtime keeps the count of the instances of a realized class, whatever messages lead
// to it. Other objects may have no header.
inline bool hasRuntimeCount(Class cls) {
  const ClassFlags flags = cls->flags();
  return !flags.has(ClassFlag::Uncounted) &&
         (flags.has(ClassFlag::PackedIsa) || !overrides(cls, countingSelectors));
}

template <class State, class Value>
[[gnu::always_inline]] inline bool retainAsOwner(State state, Value old) {
  if (!old.canRetain()) [[unlikely]]
    return false;
  return storeAsOwner(state, old, old.retained());
}

// Retains an object if that takes no message, no lock and no atomic operation.
[[gnu::always_inline]] inline bool retainQuickly(id object) {
  if (!hasIsa(object))
    return true;
  const Isa isa = isaOf(object);
  if (isa.isPacked()) [[likely]]
    return isa.packedClass()->has(ClassFlag::DefaultCounting) &&
           retainAsOwner(PackedState{object}, isa);
  const HeaderState state{object};
  const ClassFlags flags = isa.cls()->flags();
  return flags.has(ClassFlag::DefaultCounting) && rawInstancesHaveHeaders(isa.cls(), flags) &&
         retainAsOwner(state, load(state));
}

id retainSlowly(id object);
void releaseSlowly(id object);

[[gnu::always_inline]] inline id retain(id object) {
  if (retainQuickly(object)) [[likely]]
    return object;
  return retainSlowly(object);
}

template <class State, class Value>
[[gnu::always_inline]] inline void releaseAsOwner(State state, Value old, ClassFlags flags) {
  if (old.canRelease()) [[likely]] {
    if (storeAsOwner(state, old, old.released())) [[likely]]
      return;
  } else if (old.isLastReference() && storeAsOwner(state, old, old.deallocating())) [[likely]] {
    return deallocate(state.object, flags);
  }
  releaseSlowly(state.object);
}

[[gnu::always_inline]] inline void release(id object) {
  if (!hasIsa(object))
    return;
  const Isa isa = load(PackedState{object});
  if (isa.isPacked()) [[likely]] {
    const ClassFlags flags = isa.packedClass()->flags();
    if (!flags.has(ClassFlag::DefaultCounting)) [[unlikely]]
      return releaseSlowly(object);
    // Nothing else can reach such an object and no code runs as it dies, so any thread may free it.
    if (!isa.canRelease() && isa.isLastReferenceToPlainObject() && isThread(isa.owner()) &&
        flags.has(ClassFlag::DefaultDealloc))
      return freeBlock(object, isa.packedClass()->blockGranules());
    return releaseAsOwner(PackedState{object}, isa, flags);
  }
  const ClassFlags flags = isa.cls()->flags();
  if (!flags.has(ClassFlag::DefaultCounting) || !rawInstancesHaveHeaders(isa.cls(), flags))
      [[unlikely]]
    return releaseSlowly(object);
  const HeaderState state{object};
  releaseAsOwner(state, load(state), flags);
}

// The rest send no message. They take an object that the runtime counts, whatever its class says.
void addReference(id object);
// True if that was the last one: the object is then deallocating.
bool dropReference(id object);
// Fails for a deallocating object. The caller need not hold a reference.
bool tryAddReference(id object);
size_t referenceCount(id object);
bool isDeallocating(id object);

// Forgets the references of a packed object that did not fit in its isa.
void discardSideCount(id object);

} // namespace miniobjc
