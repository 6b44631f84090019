// Reference counts. The fast paths are here, to be inlined; counting.cpp has the rest.
#pragma once

#include "model/overrides.h"
#include "object/dealloc.h"
#include "object/side_table.h"
#include "object/state.h"

#include <objc/objc-arc.h>

namespace miniobjc {

// ---- The owner's steps, which take no message, no lock and no atomic operation.

template <class State, class Value>
[[gnu::always_inline]] inline bool addAsOwner(State state, Value old) {
  if (!old.canRetain()) [[unlikely]]
    return false;
  return storeAsOwner(state, old, old.retained());
}

// Calls `whenLast` if the object is then deallocating.
template <class State, class Value, class Action>
[[gnu::always_inline]] inline bool dropAsOwner(State state, Value old, Action whenLast) {
  if (old.canRelease()) [[likely]]
    return storeAsOwner(state, old, old.released());
  if (!old.isLastReference() || !storeAsOwner(state, old, old.deallocating())) [[unlikely]]
    return false;
  whenLast();
  return true;
}

// ---- objc_retain and objc_release, which send the message if the class has overridden it.

// Right only for an object that has an owner. Its class has then been initialized.
template <class Value> [[gnu::always_inline]] inline bool skipsMessages(Value, Class cls) {
  if (std::is_same_v<Value, Isa> && packedCountingIsDefault.load(std::memory_order_relaxed))
      [[likely]]
    return true;
  return cls->has(ClassFlag::DefaultCounting);
}

[[gnu::always_inline]] inline bool retainQuickly(id object) {
  return !hasIsa(object) || inPlace(object, [](auto state, auto old, Class cls) MINIOBJC_INLINED {
    return skipsMessages(old, cls) && addAsOwner(state, old);
  });
}

bool needsMessage(id object, Known selector);
id retainSlowly(id object);
void releaseSlowly(id object);

[[gnu::always_inline]] inline id retain(id object) {
  if (retainQuickly(object)) [[likely]]
    return object;
  return retainSlowly(object);
}

[[gnu::always_inline]] inline void release(id object) {
  const auto quickly = [object](auto state, auto old, Class cls) MINIOBJC_INLINED {
    if (old.canRelease()) [[likely]]
      return skipsMessages(old, cls) && storeAsOwner(state, old, old.released());
    const ClassFlags flags = cls->flags();
    if (!flags.has(ClassFlag::DefaultCounting)) [[unlikely]]
      return false;
    // Nothing else can reach such an object and no code runs as it dies, so any thread may free it.
    if constexpr (std::is_same_v<decltype(old), Isa>)
      if (old.isLastReferenceToPlainObject() && isThread(old.owner()) &&
          flags.has(ClassFlag::DefaultDealloc)) {
        freeBlock(object, cls->blockGranules());
        return true;
      }
    return dropAsOwner(state, old, [=]() MINIOBJC_INLINED { deallocate(object, flags); });
  };
  if (hasIsa(object) && !inPlace(object, quickly)) [[unlikely]]
    releaseSlowly(object);
}

// ---- The runtime's own count of any object, whatever its class says. These send no message.

id addReference(id object);
// True if that was the last one: the object is then deallocating.
bool dropReference(id object);
// Fails for a deallocating object. The caller need not hold a reference.
bool tryAddReference(id object);
// UINTPTR_MAX for an object that never dies.
size_t referenceCount(id object);
bool isDeallocating(id object);

// Whether a Foundation may keep the object's count somewhere of its own, so that only messages can
// tell. The class is realized.
inline bool countsItself(id object) {
  return !isInIsa(object) && overridesCounting(classOf(object), countingSelectors);
}

// The references of a packed object that do not fit in its isa, and the HeaderCount of an object
// with no header. Zero is not stored.
using SideCounts = SideTable<uintptr_t, Rank::SideCounts, Isa::HasSideCount>;
[[gnu::visibility("hidden")]] extern Immortal<SideCounts> sideCounts;

inline void discardSideCount(id object) {
  if (!sideCounts->mayHold(object)) [[likely]]
    return;
  const Guard guard((*sideCounts)[object].lock);
  (*sideCounts)[object].take(object);
}

} // namespace miniobjc
