// Whether an object is locked is one bit: in a packed isa, or else the object's presence in a set.
// Who holds it, and how often, is known only to the holder. So a free monitor takes no memory.
#include "object/monitor.h"

#include "base/small_map.h"
#include "object/dealloc.h"
#include "object/state.h"

#include <objc/objc-sync.h>

#include <span>

namespace miniobjc {
namespace {

// The objc_sync_enter calls for one object that have not been undone.
struct Entry {
  id object;
  enum class Kind : uint8_t { InIsa, InSet } kind;
  uint32_t recursions = 0;
};

// A thread's entries. The newest are in a stack, and any others in a table.
struct Entries {
  static constexpr size_t capacity = 16;
  size_t count = 0, room = 0;
  std::array<Entry, capacity> newest{};
  FlatMap<id, Entry> *older = nullptr;

  Entry *find(id object) {
    for (Entry &entry : backwards(std::span(newest.data(), count)))
      if (entry.object == object)
        return &entry;
    return older && older->contains(object) ? &older->at(object) : nullptr;
  }
  void push(Entry entry) { newest[count++] = entry; }
  // A leak checker would take the address for a use.
  void pop() { newest[--count].object = nullptr; }
};
constinit Entries noEntries{};
constinit MINIOBJC_THREAD_LOCAL Entries *entered = &noEntries;

// A later destructor may still leave what the thread has entered.
void freeEntries(void *);
MINIOBJC_GLOBAL ThreadExitHook entriesExitHook(freeEntries);
void freeEntries(void *) {
  if (entered->count || (entered->older && !entered->older->empty()))
    return entriesExitHook.arm();
  const Unique<FlatMap<id, Entry>> older(entered->older);
  Destroy()(std::exchange(entered, &noEntries));
}

void makeRoom() {
  if (entered == &noEntries) {
    entriesExitHook.arm();
    entered = make<Entries>(size_t{0}, Entries::capacity);
    return;
  }
  if (!entered->older)
    entered->older = make<FlatMap<id, Entry>>();
  for (; entered->count; entered->pop())
    entered->older->emplace(entered->newest[entered->count - 1].object,
                            entered->newest[entered->count - 1]);
}

struct Monitors {
  SmallMap<id, Nothing> locked;
  SmallMap<id, uint32_t> awaited; // by how many threads
  std::atomic<uint32_t> waiters = 0, wakeUps = 0;
};
MINIOBJC_GLOBAL Immortal<Striped<Monitors, Rank::Leaf>> monitors;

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
  if (stripe.awaited.find(entry.object)) {
    held.unlock();
    ++stripe.wakeUps;
    stripe.wakeUps.notify_all();
  }
}

[[gnu::noinline]] int enterSlowly(id object) {
  if (!object)
    return OBJC_SYNC_SUCCESS;
  const Entry entry{object, homeOf(object) == Home::Isa ? Entry::Kind::InIsa : Entry::Kind::InSet};
  if (!tryLock(entry)) {
    if (Entry *own = entered->find(object)) {
      ++own->recursions;
      return OBJC_SYNC_SUCCESS;
    }
    waitAndLock(entry);
  }
  // The stripe's lock orders the others, whose object may be no address.
  if (entry.kind == Entry::Kind::InIsa)
    noteAcquire(object);
  if (entered->count == entered->room)
    makeRoom();
  entered->push(entry);
  return OBJC_SYNC_SUCCESS;
}

[[gnu::noinline]] int exitSlowly(id object) {
  Entry *found = entered->find(object);
  if (!found)
    return object ? OBJC_SYNC_NOT_OWNING_THREAD_ERROR : OBJC_SYNC_SUCCESS;
  if (found->recursions) {
    --found->recursions;
    return OBJC_SYNC_SUCCESS;
  }
  const Entry entry = *found;
  if (entered->older && entered->older->contains(object)) {
    eraseAndShrink(*entered->older, entered->older->find(object));
  } else {
    *found = entered->newest[entered->count - 1];
    entered->pop();
  }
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
  if (!hasIsa(object))
    return enterSlowly(object);
  const Isa isa = isaOf(object);
  if (homeOf(object, isa) != Home::Isa || isa.hasAny(Isa::Synchronized) ||
      entered->count == entered->room ||
      !storeAsOwner(PackedState{object}, isa, isa.with(Isa::Synchronized)))
    return enterSlowly(object);
  entered->push({object, Entry::Kind::InIsa});
  return OBJC_SYNC_SUCCESS;
}

// Nobody waits for an object that still has an owner.
int objc_sync_exit(id object) {
  const Entry *newest = entered->newest.data() + entered->count;
  if (!entered->count || (--newest)->object != object || newest->kind != Entry::Kind::InIsa ||
      newest->recursions)
    return exitSlowly(object);
  const Isa isa = isaOf(object);
  if (!storeAsOwner(PackedState{object}, isa, isa.with(Isa::Synchronized, false)))
    return exitSlowly(object);
  entered->pop();
  return OBJC_SYNC_SUCCESS;
}
