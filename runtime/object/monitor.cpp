// Whether an object is locked is one bit: in a packed isa, or else the object's presence in a set.
// Who holds it, and how often, is known only to the holder. So a free monitor takes no memory.
#include "object/monitor.h"

#include "base/small_map.h"
#include "object/dealloc.h"
#include "object/state.h"
#include "zone/mimalloc.h"

#include <objc/objc-sync.h>

namespace miniobjc {
namespace {

// The objc_sync_enter calls for one object that have not been undone.
struct Entry {
  id object;
  enum class Kind : uint32_t { InIsa, InSet } kind; // NOLINT(performance-enum-size): no padding
  uint32_t recursions = 0;

  bool operator==(const Entry &) const = default;
};

// A thread's entries. The newest are in a stack, whose unused part is zero, and any others in a
// table.
struct Entries {
  static constexpr Entry edge{nullptr, Entry::Kind::InSet};
  std::array<Entry, 17> stack{edge};
  Entry end = edge;
  FlatMap<id, Entry> older;
};
// Until a thread has entries, it has a stack that is both empty and full.
constinit Entry noEntries[]{Entries::edge, Entries::edge};
constinit MINIOBJC_THREAD_LOCAL Entry *newest = noEntries;

bool hasRoom() { return newest[1].kind == Entry::Kind::InIsa; }
Entry pop() { return std::exchange(*newest--, {}); }

// The entry for an object in the stack, or else the stack's bottom.
Entry *search(id object) {
  Entry *entry = newest;
  while (entry->object && entry->object != object)
    --entry;
  return entry;
}

// Null before the thread's first entry.
Entries *ownEntries() {
  return newest == noEntries ? nullptr : reinterpret_cast<Entries *>(search(nullptr));
}

Entry *findEntry(id object) {
  if (Entry *entry = search(object); entry->object)
    return entry;
  Entries *entries = ownEntries();
  return entries && entries->older.contains(object) ? &entries->older.at(object) : nullptr;
}

// A later destructor may still leave what the thread has entered.
void freeEntries(void *);
MINIOBJC_GLOBAL ThreadExitHook entriesExitHook(freeEntries);
void freeEntries(void *) {
  if (newest->object || !ownEntries()->older.empty())
    return entriesExitHook.arm();
  Destroy()(ownEntries());
  newest = noEntries;
}

void makeRoom() {
  if (Entries *entries = ownEntries()) {
    for (; newest->object; pop())
      entries->older.emplace(newest->object, *newest);
  } else {
    entriesExitHook.arm();
    newest = make<Entries>()->stack.data();
  }
}

struct Monitors {
  SmallMap<id, Nothing> locked;
  SmallMap<id, uint32_t> awaited; // by how many threads
  std::atomic<uint32_t> waiters = 0, wakeUps = 0;
};
MINIOBJC_GLOBAL Immortal<Striped<Monitors, Rank::Leaf>> monitors;

// Any address may be locked, so it is read only if it is in the default heap. These remember
// stretches of that heap by their last addresses. mimalloc takes memory in aligned 32 MB at least.
constexpr uintptr_t stretchSize = uintptr_t{32} << 20;
constinit std::array<std::atomic<uintptr_t>, 256> heapStretches{};

uintptr_t stretchOf(id object) { return reinterpret_cast<uintptr_t>(object) | (stretchSize - 1); }
std::atomic<uintptr_t> &noteOfStretch(id object) {
  return heapStretches[reinterpret_cast<uintptr_t>(object) / stretchSize % heapStretches.size()];
}
bool isInKnownStretch(id object) {
  return !tagOf(object) &&
         noteOfStretch(object).load(std::memory_order_relaxed) == stretchOf(object);
}

// malloc cannot say which addresses are its own. Where it serves all objects, every address is
// taken to be, except the lowest, which are numbers more often than objects.
bool isInHeap(id object) {
  if (isInKnownStretch(object))
    return true;
  if (tagOf(object) || stretchOf(object) < stretchSize)
    return false;
#ifdef MINIOBJC_MIMALLOC_LIBRARY
  if (defaultHeap.zone != miniobjc_zone_system() && !isFromMimalloc(object))
    return false;
#endif
  noteOfStretch(object).store(stretchOf(object), std::memory_order_relaxed);
  return true;
}

// An ivar, or a buffer from malloc, may only look like a packed isa.
bool isPackedObject(id object) {
  static constinit std::array<std::atomic<Class>, 127> recentClasses{};
  if (!isInHeap(object) || !isInIsa(object))
    return false;
  Class cls = isaOf(object).packedClass();
  std::atomic<Class> &recent =
      recentClasses[reinterpret_cast<uintptr_t>(cls) % recentClasses.size()];
  if (recent.load(std::memory_order_relaxed) == cls)
    return cls != nullptr;
  const Guard guard(*classesLock);
  if (!packedClasses->contains(cls))
    return false;
  recent.store(cls, std::memory_order_relaxed);
  return true;
}

bool tryLock(Entry entry) {
  if (entry.kind == Entry::Kind::InIsa)
    return !setFlag(entry.object, Isa::Synchronized).hasAny(Isa::Synchronized);
  auto &stripe = (*monitors)[entry.object];
  const Guard guard(stripe.lock);
  if (stripe.locked.find(entry.object))
    return false;
  stripe.locked.insert(entry.object, {});
  return true;
}

void countWaiter(id object, int change) {
  auto &stripe = (*monitors)[object];
  const Guard guard(stripe.lock);
  stripe.waiters += change;
  if (uint32_t *count = stripe.awaited.find(object); !count)
    stripe.awaited.insert(object, 1);
  else if (!(*count += change))
    stripe.awaited.erase(object);
}

void waitAndLock(Entry entry) {
  // An owner's plain store would not be ordered before its look at the waiters.
  if (const PackedState state{entry.object}; entry.kind == Entry::Kind::InIsa)
    prepareForAtomics(state, load(state));
  std::atomic<uint32_t> &wakeUps = (*monitors)[entry.object].wakeUps;
  countWaiter(entry.object, +1);
  for (uint32_t seen = wakeUps; !tryLock(entry); seen = wakeUps)
    wakeUps.wait(seen);
  countWaiter(entry.object, -1);
}

void unlock(Entry entry) {
  auto &stripe = (*monitors)[entry.object];
  if (entry.kind == Entry::Kind::InIsa) {
    noteRelease(entry.object);
    const auto unlocked = [](Isa isa) { return isa.with(Isa::Synchronized, false); };
    if (!update(PackedState{entry.object}, unlocked).cls())
      freeBlock(entry.object, 0);
    if (!stripe.waiters) [[likely]]
      return;
  }
  std::unique_lock held(stripe.lock);
  if (entry.kind == Entry::Kind::InSet)
    stripe.locked.erase(entry.object);
  if (stripe.waiters && stripe.awaited.find(entry.object)) {
    held.unlock();
    ++stripe.wakeUps;
    stripe.wakeUps.notify_all();
  }
}

constexpr int wouldWait = 1;

[[gnu::noinline]] int enterSlowly(id object, bool mayWait = true) {
  if (!object)
    return OBJC_SYNC_SUCCESS;
  const Entry entry{object, isPackedObject(object) ? Entry::Kind::InIsa : Entry::Kind::InSet};
  if (!tryLock(entry)) {
    if (Entry *own = findEntry(object)) {
      ++own->recursions;
      return OBJC_SYNC_SUCCESS;
    }
    if (!mayWait)
      return wouldWait;
    waitAndLock(entry);
  }
  // The stripe's lock orders the others, whose object may be no address.
  if (entry.kind == Entry::Kind::InIsa)
    noteAcquire(object);
  if (!hasRoom())
    makeRoom();
  *++newest = entry;
  return OBJC_SYNC_SUCCESS;
}

[[gnu::noinline]] int exitSlowly(id object) {
  Entry *found = findEntry(object);
  if (!found)
    return object ? OBJC_SYNC_NOT_OWNING_THREAD_ERROR : OBJC_SYNC_SUCCESS;
  if (found->recursions) {
    --found->recursions;
    return OBJC_SYNC_SUCCESS;
  }
  const Entry entry = *found;
  if (found == newest)
    pop();
  else if (found == search(object))
    *found = pop();
  else
    eraseAndShrink(ownEntries()->older, ownEntries()->older.find(object));
  unlock(entry);
  return OBJC_SYNC_SUCCESS;
}

} // namespace

// A word with no class tells the holder that the object is gone.
bool leaveToMonitorHolder(id object) {
  const auto abandoned = [](Isa isa) {
    return isa.hasAny(Isa::Synchronized)
               ? std::optional(isa.withoutClass().withOwner(Owner::Deallocating))
               : std::nullopt;
  };
  return update(PackedState{object}, abandoned).hasAny(Isa::Synchronized);
}

} // namespace miniobjc

using namespace miniobjc;

int objc_sync_enter(id object) {
  if (!isInKnownStretch(object) || !isaOf(object).isPacked() || !hasRoom())
    return enterSlowly(object);
  const Isa isa = isaOf(object);
  if (isa.hasAny(Isa::Synchronized) ||
      !storeAsOwner(PackedState{object}, isa, isa.with(Isa::Synchronized)))
    return enterSlowly(object);
  (++newest)->object = object;
  return OBJC_SYNC_SUCCESS;
}

BOOL objc_sync_try_enter(id object) { return enterSlowly(object, /*mayWait=*/false) != wouldWait; }

// Nobody waits for an object that still has an owner.
int objc_sync_exit(id object) {
  if (*newest != Entry{object, Entry::Kind::InIsa})
    return exitSlowly(object);
  const Isa isa = isaOf(object);
  if (!storeAsOwner(PackedState{object}, isa, isa.with(Isa::Synchronized, false)))
    return exitSlowly(object);
  (newest--)->object = nullptr;
  return OBJC_SYNC_SUCCESS;
}
