#include "object/counting.h"

#include "dispatch/initialize.h"

namespace miniobjc {

MINIOBJC_GLOBAL Immortal<SideCounts> sideCounts;

namespace {

// A full isa moves this many references to the side table, and an empty one takes as many back.
constexpr unsigned batch = (Isa::maxCount + 1) / 2;

// These four handle a word that has no room to count up, or down. False means try again.

bool retainBeyondWord(PackedState state, Isa old) {
  auto &side = (*sideCounts)[state.object];
  const Guard guard(side.lock);
  if (!tryStore(state, old, old.withCount(old.count() + 1 - batch).with(Isa::HasSideCount)))
    return false;
  // The program may have freed an object of its own at this address, and left its entry.
  uintptr_t &count = side.findOrAdd(state.object);
  count = (old.hasAny(Isa::HasSideCount) ? count : 0) + batch;
  return true;
}

bool releaseBeyondWord(PackedState state, Isa old) {
  if (!old.hasAny(Isa::HasSideCount)) {
    if (old.count() == 1)
      return tryStore(state, old, old.released());
    warn("%s %p was over-released while deallocating", nameOf(old.cls()),
         static_cast<void *>(state.object));
    return true;
  }
  auto &side = (*sideCounts)[state.object];
  const Guard guard(side.lock);
  uintptr_t *count = side.find(state.object);
  if (!count || !tryStore(state, old, old.withCount(batch).with(Isa::HasSideCount, *count > batch)))
    return false;
  if (!(*count -= batch))
    side.take(state.object);
  return true;
}

// A header's count stops when it has saturated or the object is deallocating.
bool retainBeyondWord(HeaderState, HeaderCount) { return true; }
bool releaseBeyondWord(HeaderState, HeaderCount) { return true; }

// Every other way to the object leads through a reference, or through tryAddReference, which is
// atomic. So the holder of the last one has no owner to stop. The exceptions are a weak load, and
// the unlocking of a monitor, whose holder need not have a reference.
bool canEndWithoutOwner(Isa isa) { return !isa.hasAny(Isa::WeaklyReferenced | Isa::Synchronized); }
bool canEndWithoutOwner(HeaderCount) { return true; }

// An object with no header is lent one while its stripe of the side table is locked.
template <class Action> [[gnu::noinline]] auto withLentHeader(id object, Action action) {
  auto &side = (*sideCounts)[object];
  const Guard guard(side.lock);
  const uintptr_t *stored = side.find(object);
  Header header{0, false, 0, Owner::Shared, stored ? *stored : 0};
  const auto result = action(HeaderState{object, header});
  if (header.count)
    side.findOrAdd(object) = header.count;
  else
    side.take(object);
  return result;
}

// Returns what `action` makes of the object's state, wherever that is, or else `ifImmortal`. The
// observer hears of a `change` first.
template <class Result, class Action>
[[gnu::always_inline]] inline Result withState(id object, int change, Result ifImmortal,
                                               Action action) {
  const Home home = homeOf(object);
  if (home == Home::Nowhere)
    return ifImmortal;
  if (change && observer) [[unlikely]]
    observer->counts(object, change);
  return home == Home::Isa      ? action(PackedState{object})
         : home == Home::Header ? action(HeaderState{object})
                                : withLentHeader(object, action);
}

[[gnu::noinline]] id addReferenceSlowly(id object) {
  return withState(object, +1, object, [](auto state) {
    for (;;) {
      const auto old = load(state);
      if (old.canRetain() ? tryStore(state, old, old.retained()) : retainBeyondWord(state, old))
        return state.object;
    }
  });
}

[[gnu::noinline]] bool dropReferenceSlowly(id object) {
  return withState(object, -1, false, [](auto state) {
    noteRelease(state.object);
    for (;;) {
      const auto old = load(state);
      if (!old.isLastReference() || old.isDeallocating()) {
        if (old.canRelease() ? tryStore(state, old, old.released()) : releaseBeyondWord(state, old))
          return false;
      } else if ((canEndWithoutOwner(old) || prepareForAtomics(state, old)) &&
                 compareAndSwap(state, old, old.deallocating())) {
        noteAcquire(state.object);
        mayUseAtomics(state.owner(old)); // It counts towards opening the gate.
        return true;
      }
    }
  });
}

// One try at the common step on an object with no owner. It reads the word once, because each load
// of it waits for the atomic operation before. `step` returns its argument to decline.
template <class Step> [[gnu::always_inline]] inline bool countShared(id object, Step step) {
  return inPlace(object, [step](auto state, auto old, Class cls) MINIOBJC_INLINED {
    const auto next = step(old);
    return cls->has(ClassFlag::DefaultCounting) && state.owner(old) == Owner::Shared &&
           next.word() != old.word() && !threadSanitizerPresent() &&
           compareAndSwap(state, old, next);
  });
}

[[gnu::noinline]] id retainAnyhow(id object) {
  return needsMessage(object, Known::Retain) ? send(object, Known::Retain) : addReference(object);
}

[[gnu::noinline]] void releaseAnyhow(id object) {
  needsMessage(object, Known::Release) ? send<void>(object, Known::Release)
                                       : _objc_rootRelease(object);
}

} // namespace

[[gnu::noinline]] id retainSlowly(id object) {
  const auto step = [](auto old) { return old.canRetain() ? old.retained() : old; };
  return countShared(object, step) ? object : retainAnyhow(object);
}

[[gnu::noinline]] void releaseSlowly(id object) {
  if (!countShared(object, [](auto old) { return old.canRelease() ? old.released() : old; }))
    releaseAnyhow(object);
}

// A class counts as custom until +initialize has ended, and after that as a whole. But a method
// that libobjc2's marker vouches for may call objc_retain or its kin, so it is never sent.
bool needsMessage(id object, Known selector) {
  Class cls = isaOf(object).cls();
  if (cls->has(ClassFlag::DefaultCounting) || realized(cls)->has(ClassFlag::Uncounted))
    return false;
  const bool isCustom = !cls->has(ClassFlag::Initialized) || overrides(cls, countingSelectors);
  return overrides(initialized(cls), setOf(selector)) ||
         (isCustom && implements(cls, selector) && !implements(cls, Known::CountingMarker));
}

id addReference(id object) {
  const auto quickly = [](auto state, auto old, Class)
                           MINIOBJC_INLINED { return addAsOwner(state, old); };
  if (hasIsa(object) && !observer && inPlace(object, quickly)) [[likely]]
    return object;
  return addReferenceSlowly(object);
}

bool dropReference(id object) {
  bool wasLast = false;
  const auto quickly = [&](auto state, auto old, Class) MINIOBJC_INLINED {
    return dropAsOwner(state, old, [&] { wasLast = true; });
  };
  if (hasIsa(object) && !observer && inPlace(object, quickly)) [[likely]]
    return wasLast;
  return dropReferenceSlowly(object);
}

bool tryAddReference(id object) {
  return withState(object, +1, true, [](auto state) {
    for (;;) {
      const auto old = load(state);
      if (old.isDeallocating())
        return false;
      if (old.canRetain()
              ? prepareForAtomics(state, old) && compareAndSwap(state, old, old.retained())
              : retainBeyondWord(state, old))
        return true;
    }
  });
}

size_t referenceCount(id object) {
  if (!isInIsa(object) || !sideCounts->mayHold(object))
    return withState(object, 0, UINTPTR_MAX,
                     [](auto state) -> size_t { return load(state).count(); });
  auto &side = (*sideCounts)[object];
  const Guard guard(side.lock);
  const uintptr_t *count = side.find(object);
  return isaOf(object).count() + (count ? *count : 0);
}

bool isDeallocating(id object) {
  const auto isDead = [](auto, auto old, Class) { return old.isDeallocating(); };
  return hasIsa(object) &&
         (inPlace(object, isDead) ||
          (sideCounts->mayHold(object) &&
           withState(object, 0, false, [](auto state) { return load(state).isDeallocating(); })));
}

} // namespace miniobjc

using namespace miniobjc;

id objc_retain(id object) { return retain(object); }

void objc_release(id object) { release(object); }

void objc_storeStrong(id *location, id value) {
  id old = *location;
  if (old == value)
    return;
  *location = retain(value);
  release(old);
}

id _objc_rootRetain(id object) { return addReference(object); }

bool _objc_rootReleaseWasZero(id object) { return dropReference(object); }

void _objc_rootRelease(id object) {
  if (dropReference(object))
    deallocate(object, classOf(object)->flags());
}

bool _objc_rootTryRetain(id object) { return object && tryAddReference(object); }

bool _objc_rootIsDeallocating(id object) { return isDeallocating(object); }

uintptr_t _objc_rootRetainCount(id object) { return object ? referenceCount(object) : 0; }

id objc_retainedObject(objc_objectptr_t pointer) {
  return static_cast<id>(const_cast<void *>(pointer));
}
id objc_unretainedObject(objc_objectptr_t pointer) { return objc_retainedObject(pointer); }
objc_objectptr_t objc_unretainedPointer(id object) { return object; }
