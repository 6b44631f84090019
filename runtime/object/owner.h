// Lets the thread that made an object change its state with plain stores. docs/counting.md has the
// argument in full.
//
// An object carries its owner's id. Each thread has a gate, which holds its id while it is open,
// and a busy flag. The owner raises the flag, compares the gate with the object's id, stores, and
// lowers the flag. Any other thread that must write first takes the object away:
//
//   1. it closes the owner's gate;
//   2. membarrier() makes the owner execute a full barrier, so either the owner sees the closed
//      gate or this thread sees the raised flag;
//   3. it waits for the flag to drop, and marks the object shared, which it stays.
//
// The gate stays closed, so that further objects can be taken with step 3 alone. Meanwhile the
// owner uses atomics too. Only the owner opens it again, and waits longer each time.
#pragma once

#include "base/thread.h"
#include "model/class.h"

namespace miniobjc {

struct OwnerThread {
  Isa newborn{0}; // the isa of this thread's new objects, less their class; 0 until it has asked
  std::atomic<Owner> gate = Owner::Closed;
  std::atomic<bool> busy = false;
  std::atomic<uint8_t> closings = 0;
  uint32_t atomicSteps = 0; // on its own objects, since the gate was closed
};
[[gnu::visibility("hidden")]] extern constinit MINIOBJC_THREAD_LOCAL OwnerThread ownerThread;

constexpr bool isThread(Owner owner) { return owner >= Owner::First && owner <= Owner::Last; }

// While this lives, the thread may write with plain stores to the objects whose owner it `is`, and
// must not wait for anything. What it read of such an object beforehand still holds, because the
// gate can only have been open all along.
class OwnerSection {
public:
  [[gnu::always_inline]] OwnerSection() {
    ownerThread.busy.store(true, std::memory_order_relaxed);
    std::atomic_signal_fence(std::memory_order_seq_cst); // membarrier() does the rest
  }
  OwnerSection(const OwnerSection &) = delete;
  OwnerSection &operator=(const OwnerSection &) = delete;
  [[gnu::always_inline]] ~OwnerSection() {
    ownerThread.busy.store(false, std::memory_order_release);
  }

  [[gnu::always_inline]] bool is(Owner owner) const {
    return ownerThread.gate.load(std::memory_order_relaxed) == owner;
  }
};

// Gives this thread an id, if one is to be had, and its `newborn`.
void becomeOwner();

inline Owner ownerAtBirth(Class cls) {
  if (!ownerThread.newborn.isPacked()) [[unlikely]]
    becomeOwner();
  return cls->has(ClassFlag::BornShared) ? Owner::Shared : ownerThread.newborn.owner();
}

// Whether this thread may write to an object of `owner` with atomics, without taking it away.
bool mayUseAtomics(Owner owner);

// While this lives, `owner` makes no plain store, so its instance of `cls` may be marked shared.
class Takeover : Guard {
public:
  Takeover(Owner owner, Class cls);
};

// Hears of a last release that took an atomic operation, which may be worth avoiding from now on.
void noteAtomicDeath(Owner owner, Class cls);

void startOwners();

} // namespace miniobjc
