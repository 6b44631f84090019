// Lets the thread that made an object change its state with plain stores. docs/counting.md has the
// argument in full.
//
// An object carries its owner's id. Each id has a gate, which holds the id while it is open. In one
// restartable sequence, the owner compares its gate with the object's id and stores. Any other
// thread that must write first takes the object away, and waits for nobody:
//
//   1. it closes the owner's gate;
//   2. it has the kernel abort any sequence that may have seen the gate open;
//   3. it marks the object shared, which it stays.
//
// The gate stays closed, so that further objects can be taken with step 3 alone. Meanwhile the
// owner uses atomics too. Only the owner opens it again, and waits longer each time.
#pragma once

#include "base/thread.h"
#include "model/class.h"
#include "object/sequence.h"

namespace miniobjc {

// What goes with an id. A thread that takes a vacant seat becomes the owner of what its predecessor
// left.
struct alignas(64) Seat {
  struct alignas(8) State {
    Owner gate;
    bool occupied;
    bool mayBeStoring; // from the opening of the gate until its closing has reached the owner
    uint8_t closings;
    uint32_t takers; // threads between steps 1 and 3, for whom the gate must stay closed
  };
  std::atomic<State> state;
  // Only the occupant uses these.
  uint32_t atomicSteps; // on its own objects, since the gate was closed
  uint16_t sharedBirths;
};

struct OwnerThread {
  Isa newborn; // the isa of this thread's new objects, less their class; 0 until it has asked
  Seat *seat;  // never null: a thread with no id has one whose gate is closed for ever
};
[[gnu::visibility("hidden")]] extern constinit MINIOBJC_THREAD_LOCAL OwnerThread ownerThread;

constexpr bool isThread(Owner owner) { return owner >= Owner::First && owner <= Owner::Last; }

// Loads and stores that happen only while this thread's gate is open, and its id is at `owner`.
[[gnu::always_inline]] inline Sequence whileOwning(const void *owner) {
  return {*reinterpret_cast<uint8_t *>(ownerThread.seat), *static_cast<const uint8_t *>(owner)};
}

// The first call on a thread gives it an id, if one is to be had, and its `newborn`.
Owner chooseOwner(Class cls);

inline Owner ownerAtBirth(Class cls) {
  if (!ownerThread.newborn.isPacked() ||
      !cls->flags().has(ClassFlag::Initialized, /*butNot=*/ClassFlag::BornShared)) [[unlikely]]
    return chooseOwner(cls);
  return ownerThread.newborn.owner();
}

// Whether this thread may write to an object of `owner` with atomics, without taking it away.
bool mayUseAtomics(Owner owner);

// While this lives, `owner` makes no plain store, so its instance of `cls` may be marked shared.
class Takeover {
public:
  Takeover(Owner owner, Class cls);
  Takeover(const Takeover &) = delete;
  Takeover &operator=(const Takeover &) = delete;
  ~Takeover();

private:
  Seat &seat_;
};

void startOwners();

} // namespace miniobjc
