// Whether an object is locked is one bit: in a packed isa, or else the object's presence in a set.
// Who holds it, and how often, is known only to the holder. So a free monitor takes no memory.
#include "object/monitor.h"

#include "base/small_map.h"
#include "base/thread_stack.h"
#include "object/dealloc.h"
#include "object/state.h"

#include <objc/objc-sync.h>

namespace miniobjc {
namespace {

// One objc_sync_enter that has not been undone.
struct Entry {
  id object;
  enum class Kind : uint8_t { InIsa, InSet, Recursive } kind;
};
MINIOBJC_THREAD_LOCAL ThreadStack<Entry> entered;

// A later destructor may still leave what the thread has entered.
void freeEntries(void *);
MINIOBJC_GLOBAL ThreadExitHook entriesExitHook(freeEntries);
void freeEntries(void *) {
  if (entered.size())
    entriesExitHook.arm();
  else
    entered.reset();
}

struct Monitors {
  SmallMap<id, Nothing> locked;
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

void waitAndLock(Entry entry) {
  // An owner's plain store would not be ordered before its look at the waiters.
  if (const PackedState state{entry.object}; entry.kind == Entry::Kind::InIsa)
    prepareForAtomics(state, load(state));
  auto &stripe = (*monitors)[entry.object];
  ++stripe.waiters;
  for (uint32_t seen = stripe.wakeUps; !tryLock(entry); seen = stripe.wakeUps)
    stripe.wakeUps.wait(seen);
  --stripe.waiters;
}

void unlock(Entry entry) {
  auto &stripe = (*monitors)[entry.object];
  if (entry.kind == Entry::Kind::InIsa) {
    noteRelease(entry.object);
    const auto unlocked = [](Isa isa) { return isa.with(Isa::Synchronized, false); };
    if (!update(PackedState{entry.object}, unlocked).cls())
      freeBlock(entry.object, 0);
  } else {
    const Guard guard(stripe.lock);
    stripe.locked.erase(entry.object);
  }
  if (stripe.waiters) {
    ++stripe.wakeUps;
    stripe.wakeUps.notify_all();
  }
}

Entry *findEntry(id object) {
  for (Entry &entry : backwards(entered.items()))
    if (entry.object == object)
      return &entry;
  return nullptr;
}

[[gnu::noinline]] int enterSlowly(id object) {
  if (!object)
    return OBJC_SYNC_SUCCESS;
  if (entered.isFull()) {
    entriesExitHook.arm();
    beforeLeakCheck([] { entered.wipePoppedItems(); });
    entered.grow();
  }
  Entry entry{object, homeOf(object) == Home::Isa ? Entry::Kind::InIsa : Entry::Kind::InSet};
  if (!tryLock(entry)) {
    if (findEntry(object))
      entry.kind = Entry::Kind::Recursive;
    else
      waitAndLock(entry);
  }
  // The stripe's lock orders the others, whose object may be no address.
  if (entry.kind == Entry::Kind::InIsa)
    noteAcquire(object);
  entered.push(entry);
  return OBJC_SYNC_SUCCESS;
}

[[gnu::noinline]] int exitSlowly(id object) {
  Entry *found = findEntry(object);
  if (!found)
    return object ? OBJC_SYNC_NOT_OWNING_THREAD_ERROR : OBJC_SYNC_SUCCESS;
  const Entry entry = *found;
  std::shift_left(found, &entered.back() + 1, 1);
  entered.pop();
  if (entry.kind != Entry::Kind::Recursive)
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
  if (homeOf(object, isa) != Home::Isa || isa.hasAny(Isa::Synchronized) || entered.isFull() ||
      !storeAsOwner(PackedState{object}, isa, isa.with(Isa::Synchronized)))
    return enterSlowly(object);
  entered.push({object, Entry::Kind::InIsa});
  return OBJC_SYNC_SUCCESS;
}

// Nobody waits for an object that still has an owner.
int objc_sync_exit(id object) {
  if (!entered.size() || entered.back().object != object ||
      entered.back().kind != Entry::Kind::InIsa)
    return exitSlowly(object);
  const Isa isa = isaOf(object);
  if (!storeAsOwner(PackedState{object}, isa, isa.with(Isa::Synchronized, false)))
    return exitSlowly(object);
  entered.pop();
  return OBJC_SYNC_SUCCESS;
}
