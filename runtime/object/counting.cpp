#include "object/counting.h"

#include "dispatch/initialize.h"
#include "dispatch/send.h"
#include "model/observer.h"

namespace miniobjc {
namespace {

// A full isa moves this many references to the side table, and an empty one takes as many back.
constexpr unsigned batch = (Isa::maxCount + 1) / 2;

struct SideCounts {
  FlatMap<Unseen<id>, size_t> counts;
};
MINIOBJC_GLOBAL Immortal<Striped<SideCounts, Rank::SideCounts>> sideCounts;

// These four handle a word that has no room to count up, or down. False means try again.

bool retainBeyondWord(PackedState state, Isa old) {
  auto &side = (*sideCounts)[state.object];
  const Guard guard(side.lock);
  if (!tryStore(state, old, old.withCount(old.count() + 1 - batch).with(Isa::HasSideCount)))
    return false;
  side.counts[state.object] += batch;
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
  const auto entry = side.counts.find(Unseen(state.object));
  if (entry == side.counts.end())
    return false;
  const bool remains = entry->second > batch;
  if (!tryStore(state, old, old.withCount(batch).with(Isa::HasSideCount, remains)))
    return false;
  if (remains)
    entry.value() -= batch;
  else
    side.counts.erase(entry);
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

// A class counts as custom until +initialize has ended, and after that as a whole. Only the method
// concerned has to be sent.
enum class Route : uint8_t { None, Runtime, Message };

Route routeOf(id object, Known selector) {
  Class cls = isaOf(object).cls();
  if (!cls->has(ClassFlag::DefaultCounting) && !realized(cls)->has(ClassFlag::Uncounted) &&
      overrides(initialized(cls), setOf(selector))) [[unlikely]]
    return Route::Message;
  return isCounted(object) ? Route::Runtime : Route::None;
}

[[gnu::noinline]] id retainByRoute(id object) {
  const Route route = routeOf(object, Known::Retain);
  if (route == Route::Runtime)
    addReference(object);
  return route == Route::Message ? send(object, Known::Retain) : object;
}

[[gnu::noinline]] void releaseByRoute(id object) {
  const Route route = routeOf(object, Known::Release);
  if (route == Route::Message)
    send<void>(object, Known::Release);
  else if (route == Route::Runtime && dropReference(object))
    deallocate(object, classOf(object)->flags());
}

// One try at the common step on an object with no owner. It reads the word once, because each load
// of it waits for the atomic operation before. `step` returns its argument to decline.
template <class Step> [[gnu::always_inline]] inline bool countShared(id object, Step step) {
  const auto attempt = [step](auto state, auto old) {
    const auto next = step(old);
    return state.owner(old) == Owner::Shared && next.word() != old.word() &&
           compareAndSwap(state, old, next);
  };
  const Isa isa = isaOf(object);
  const ClassFlags flags = isa.cls()->flags();
  if (!flags.has(ClassFlag::DefaultCounting, /*butNot=*/ClassFlag::Observed) ||
      threadSanitizerPresent())
    return false;
  if (isa.isPacked())
    return attempt(PackedState{object}, isa);
  const HeaderState state{object};
  return rawInstancesHaveHeaders(isa.cls(), flags) && attempt(state, load(state));
}

} // namespace

void addReference(id object) {
  if (observer) [[unlikely]]
    observer->counts(object, +1);
  withState(object, [](auto state) {
    for (bool done = false; !done;) {
      const auto old = load(state);
      done = old.canRetain() ? tryStore(state, old, old.retained()) : retainBeyondWord(state, old);
    }
  });
}

bool dropReference(id object) {
  if (observer) [[unlikely]]
    observer->counts(object, -1);
  noteRelease(object);
  return withState(object, [](auto state) {
    for (;;) {
      const auto old = load(state);
      if (!old.isLastReference() || old.isDeallocating()) {
        if (old.canRelease() ? tryStore(state, old, old.released()) : releaseBeyondWord(state, old))
          return false;
      } else if (storeAsOwner(state, old, old.deallocating())) {
        return true;
      } else if ((canEndWithoutOwner(old) || prepareForAtomics(state, old)) &&
                 compareAndSwap(state, old, old.deallocating())) {
        noteAcquire(state.object);
        noteAtomicDeath(state.owner(old), classOf(state.object));
        return true;
      }
    }
  });
}

bool tryAddReference(id object) {
  if (observer) [[unlikely]]
    observer->counts(object, +1);
  return withState(object, [](auto state) {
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
  const Isa isa = isaOf(object);
  if (!isa.isPacked())
    return load(HeaderState{object}).count();
  if (!isa.hasAny(Isa::HasSideCount))
    return isa.count();
  auto &side = (*sideCounts)[object];
  const Guard guard(side.lock);
  const auto entry = side.counts.find(Unseen(object));
  return isaOf(object).count() + (entry == side.counts.end() ? 0 : entry->second);
}

bool isDeallocating(id object) {
  return withState(object, [](auto state) { return load(state).isDeallocating(); });
}

void discardSideCount(id object) {
  auto &side = (*sideCounts)[object];
  const Guard guard(side.lock);
  side.counts.erase(Unseen(object));
}

[[gnu::noinline]] id retainSlowly(id object) {
  const auto step = [](auto old) { return old.canRetain() ? old.retained() : old; };
  return countShared(object, step) ? object : retainByRoute(object);
}

[[gnu::noinline]] void releaseSlowly(id object) {
  if (!countShared(object, [](auto old) { return old.canRelease() ? old.released() : old; }))
    releaseByRoute(object);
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

id _objc_rootRetain(id object) {
  if (isCounted(object))
    addReference(object);
  return object;
}

bool _objc_rootReleaseWasZero(id object) { return isCounted(object) && dropReference(object); }

void _objc_rootRelease(id object) {
  if (_objc_rootReleaseWasZero(object))
    deallocate(object, classOf(object)->flags());
}

bool _objc_rootTryRetain(id object) {
  return isCounted(object) ? tryAddReference(object) : object != nullptr;
}

bool _objc_rootIsDeallocating(id object) { return isCounted(object) && isDeallocating(object); }

uintptr_t _objc_rootRetainCount(id object) {
  return isCounted(object) ? referenceCount(object) : object ? UINTPTR_MAX : 0;
}
