#include "object/weak.h"

namespace miniobjc {

MINIOBJC_GLOBAL Immortal<WeakTable> weakReferences;

namespace {

constexpr KnownSet weakLoadSelectors = setOf(Known::RetainWeakReference, Known::TryRetain);
constexpr KnownSet weakStoreSelectors = setOf(Known::AllowsWeakReference, Known::IsDeallocating);

id read(id *location) { return std::atomic_ref(*location).load(std::memory_order_acquire); }
void write(id *location, id object) {
  noteRelease(location);
  std::atomic_ref(*location).store(object, std::memory_order_release);
}

// The caller keeps the object alive, or is deallocating it, so the answer cannot change.
bool admitWeakReference(id object) {
  Class cls = realized(classOf(object));
  if (!cls->has(ClassFlag::DefaultCounting) && overridesCounting(cls, weakStoreSelectors) &&
      implements(cls, Known::AllowsWeakReference) &&
      !send<BOOL>(object, Known::AllowsWeakReference)) [[unlikely]]
    return false;
  if (!isInIsa(object))
    return !isDeallocating(object);
  return !isaOf(object).isDeallocating() &&
         !setFlag(object, Isa::WeaklyReferenced).isDeallocating();
}

id admitted(id object) { return !hasIsa(object) || admitWeakReference(object) ? object : nullptr; }

// A location holds nil, a tagged pointer, an object in memory, or the handle of a cell.
bool isHandle(id content) {
  return hasIsa(content) && reinterpret_cast<uintptr_t>(content) & WeakCells::handleBit;
}
bool isReferent(id content) { return hasIsa(content) && !isHandle(content); }

const WeakCells *cells() { return hooks.weakCells.load(std::memory_order_acquire); }

// A location that may move is never on record: its object is in a cell, or is one that never dies.
bool isForever(id object) { return cells() && homeOf(object) == Home::Nowhere; }

// These two need the lock of the object's stripe.
void link(id *location, id object) {
  if (isReferent(object) && !isForever(object))
    (*weakReferences)[object].findOrAdd(object).insert(location);
  write(location, object);
}

void unlink(id *location, id object) {
  auto &stripe = (*weakReferences)[object];
  if (auto *locations = isReferent(object) ? stripe.find(object) : nullptr) {
    locations->erase(location);
    if (locations->empty())
      stripe.take(object);
  }
}

// Calls `action` with the object in a location, while holding the lock that keeps it there. Any
// other content is returned as it is.
template <class Action> id withReferent(id *location, Action action) {
  for (;;) {
    id object = read(location);
    if (!isReferent(object)) {
      noteAcquire(location);
      return object;
    }
    std::unique_lock held((*weakReferences)[object].lock);
    if (read(location) == object) [[likely]]
      return action(object, held);
  }
}

// For an object whose class may have code of its own to run.
[[gnu::noinline]] id retainCustomReferent(id object, std::unique_lock<Lock> &held) {
  {
    const Pin pin(object);
    // Only the object's death clears this, whereas a store may change `location`.
    id witness = nullptr;
    link(&witness, object);
    const Finally forget([&] { objc_destroyWeak(&witness); });
    held.unlock();
    Class cls = realized(classOf(object));
    if (overridesCounting(cls, weakLoadSelectors) && implements(cls, Known::RetainWeakReference))
      return send<BOOL>(object, Known::RetainWeakReference) ? object : nullptr;
    if (!countsItself(object))
      return tryAddReference(object) ? object : nullptr;
    if (hooks.weakLoad && !hooks.weakLoad(object))
      return nullptr;
    // The -retain may end in the owner's plain store, which must not meet the last release.
    const bool hasHeader = homeOf(object) == Home::Header;
    if (hasHeader && !tryAddReference(object))
      return nullptr;
    send(object, Known::Retain);
    if (hasHeader)
      dropReference(object);
    // The object may have died before that. It has not if its references are still to be cleared.
    if (!isDeallocating(object) && read(&witness))
      return object;
  }
  return nullptr;
}

// What a location holds for an admitted object.
id contentFor(id *location, id object) {
  return cells() && homeOf(object) != Home::Nowhere ? cells()->make(location, object) : object;
}

// Returns what the location held.
id exchange(id *location, id content) {
  for (;;) {
    id old = read(location);
    if (old == content)
      return old;
    // With no object in it, the location's own stripe keeps other stores out.
    const void *holder = isReferent(old) ? static_cast<void *>(old) : location;
    const LockPair locks((*weakReferences)[holder].lock,
                         (*weakReferences)[isReferent(content) ? content : holder].lock);
    if (read(location) == old) {
      unlink(location, old);
      link(location, content);
      return old;
    }
  }
}

[[gnu::noinline]] id loadThroughCell(id *location, id handle) {
  bool gone = false;
  if (id object = cells()->load(handle, gone); !gone)
    return object;
  // Clients compare the location with nil once a load has failed. A store may have come between.
  std::unique_lock held((*weakReferences)[location].lock);
  const bool unchanged = read(location) == handle;
  if (unchanged)
    write(location, nullptr);
  held.unlock();
  if (!unchanged)
    return objc_loadWeakRetained(location);
  cells()->discard(handle);
  return nullptr;
}

} // namespace

void linkWeakReference(id *location, id object) {
  const Guard guard((*weakReferences)[object].lock);
  link(location, object);
}

void clearWeakReferences(id object) {
  {
    auto &stripe = (*weakReferences)[object];
    const Guard guard(stripe.lock);
    stripe.take(object).forEach([object](id *location) {
      if (read(location) == object)
        write(location, nullptr);
      else
        warn("the weak reference at %p was overwritten without objc_storeWeak",
             static_cast<void *>(location));
    });
  }
  Pin::waitForOtherThreads(object);
}

} // namespace miniobjc

using namespace miniobjc;

id objc_initWeak(id *location, id object) {
  object = admitted(object);
  if (id content = contentFor(location, object); isReferent(content))
    linkWeakReference(location, object);
  else
    *location = content;
  return object;
}

id objc_storeWeak(id *location, id object) {
  object = admitted(object);
  if (id old = exchange(location, contentFor(location, object)); isHandle(old))
    cells()->discard(old);
  return object;
}

id objc_initWeakOrNil(id *location, id object) { return objc_initWeak(location, object); }

id objc_storeWeakOrNil(id *location, id object) { return objc_storeWeak(location, object); }

id objc_loadWeakRetained(id *location) {
  id found = withReferent(location, [](id object, std::unique_lock<Lock> &held) {
    const Isa isa = isaOf(object);
    if (!isa.cls()->has(ClassFlag::DefaultCounting)) [[unlikely]]
      return retainCustomReferent(object, held);
    // A deallocating object has no owner.
    const bool owned = homeOf(object, isa) == Home::Isa && addAsOwner(PackedState{object}, isa);
    return owned || tryAddReference(object) ? object : nullptr;
  });
  return isHandle(found) ? loadThroughCell(location, found) : found;
}

id objc_loadWeak(id *location) { return objc_autorelease(objc_loadWeakRetained(location)); }

void objc_copyWeak(id *to, id *from) {
  id object = objc_loadWeakRetained(from);
  objc_initWeak(to, object);
  objc_release(object);
}

void objc_moveWeak(id *to, id *from) {
  id object = withReferent(from, [to, from](id referent, auto &) {
    link(to, referent);
    unlink(from, referent);
    write(from, nullptr);
    return referent;
  });
  if (isHandle(object)) {
    *to = exchange(from, nullptr);
  } else if (!isReferent(object)) {
    *to = object;
    *from = nullptr;
  }
}

void objc_destroyWeak(id *location) {
  id content = withReferent(location, [location](id object, auto &) {
    unlink(location, object);
    write(location, nullptr);
    return object;
  });
  if (isHandle(content)) {
    write(location, nullptr);
    cells()->discard(content);
  }
}
