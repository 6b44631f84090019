#include "object/weak.h"

#include "object/pin.h"
#include "object/weak_cell.h"

namespace miniobjc {

MINIOBJC_GLOBAL Immortal<WeakTable> weakReferences;
id (*foreignWeakLoad)(id) = nullptr;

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
  if (!cls->has(ClassFlag::DefaultCounting)) [[unlikely]] {
    if (cls->has(ClassFlag::Uncounted))
      return true;
    if (overrides(cls, weakStoreSelectors) && implements(cls, Known::AllowsWeakReference) &&
        !send<BOOL>(object, Known::AllowsWeakReference))
      return false;
  }
  if (isaOf(object).isPacked())
    return !isaOf(object).isDeallocating() &&
           !setFlag(object, Isa::WeaklyReferenced).isDeallocating();
  return !hasRuntimeCount(cls) || !isCounted(object) || !isDeallocating(object);
}

id admitted(id object) { return !hasIsa(object) || admitWeakReference(object) ? object : nullptr; }

// Whether a location's content is an object in memory: not nil, a tagged pointer or a cell's
// handle.
bool isReferent(id value) { return reinterpret_cast<intptr_t>(value) > 0 && !tagOf(value); }

// A location that may move is never on record: its object is in a cell, or is one that never dies.
bool isForever(id object) {
  return weakReferencesMayMove.load(std::memory_order_relaxed) &&
         classOf(object)->has(ClassFlag::Uncounted);
}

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
[[gnu::noinline]] id retainCustomReferent(id *location, id object, std::unique_lock<Lock> &held) {
  {
    const Pin pin(object);
    held.unlock();
    Class cls = realized(classOf(object));
    if (cls->has(ClassFlag::Uncounted))
      return object;
    if (overrides(cls, weakLoadSelectors) && implements(cls, Known::RetainWeakReference))
      return send<BOOL>(object, Known::RetainWeakReference) ? object : nullptr;
    if (isaOf(object).isPacked() || hasRuntimeCount(cls))
      return !isCounted(object) || tryAddReference(object) ? object : nullptr;
    if (foreignWeakLoad && !foreignWeakLoad(object))
      return nullptr;
    send(object, Known::Retain);
    // The object may have died before that. It has not if its references are still to be cleared.
    if (read(location) || weakReferences->mayHold(object))
      return object;
  }
  return nullptr;
}

[[gnu::noinline]] id putInCell(id *location, id object) {
  id handle = takeCell(location);
  const Guard guard((*weakReferences)[object].lock);
  link(referenceInCell(handle), object);
  return handle;
}

// What a location holds for an admitted object.
id contentFor(id *location, id object) {
  const bool needsCell =
      weakReferencesMayMove.load(std::memory_order_relaxed) && hasIsa(object) && !isForever(object);
  return needsCell ? putInCell(location, object) : object;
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
  id object = objc_loadWeakRetained(referenceInCell(handle));
  if (isStale(handle)) [[unlikely]]
    objc_release(object);
  else if (object || read(referenceInCell(handle))) // A live object may refuse one load.
    return object;
  // Clients compare the location with nil once a load has failed. A store may have come between.
  std::unique_lock held((*weakReferences)[location].lock);
  const bool unchanged = read(location) == handle;
  if (unchanged)
    write(location, nullptr);
  held.unlock();
  if (!unchanged)
    return objc_loadWeakRetained(location);
  discardCell(handle);
  return nullptr;
}

} // namespace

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
  if (id content = contentFor(location, object); !isReferent(content)) {
    *location = content;
    return object;
  }
  const Guard guard((*weakReferences)[object].lock);
  link(location, object);
  return object;
}

id objc_storeWeak(id *location, id object) {
  object = admitted(object);
  if (id old = exchange(location, contentFor(location, object)); isCellHandle(old))
    discardCell(old);
  return object;
}

id objc_loadWeakRetained(id *location) {
  id found = withReferent(location, [location](id object, std::unique_lock<Lock> &held) {
    const Isa isa = isaOf(object);
    if (!isa.cls()->has(ClassFlag::DefaultCounting)) [[unlikely]]
      return retainCustomReferent(location, object, held);
    // A deallocating object has no owner.
    const bool owned = isa.isPacked() && retainAsOwner(PackedState{object}, isa);
    return owned || !isCounted(object) || tryAddReference(object) ? object : nullptr;
  });
  return isCellHandle(found) ? loadThroughCell(location, found) : found;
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
  if (isCellHandle(object)) {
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
  if (isCellHandle(content)) {
    write(location, nullptr);
    discardCell(content);
  }
}
