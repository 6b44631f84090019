#include "object/owner.h"

#include "base/barrier.h"
#include "base/options.h"

#include <cerrno>

namespace miniobjc {

constinit MINIOBJC_THREAD_LOCAL OwnerThread ownerThread;

namespace {

// A closed gate opens after this many atomic steps, doubled for each time it has been closed. A
// handshake costs about as much as a few hundred of them.
constexpr uint32_t firstPatience = 128;
constexpr uint8_t mostDoublings = 10;
// From here on, a class that closes the gate has its instances born shared.
constexpr uint8_t closingsToBlameAClass = 4;

// An id, and the thread that has it. The lock covers that thread's gate. A thread that takes over
// a vacated id becomes the owner of what its predecessor left.
struct Seat {
  Lock lock{Rank::Owners};
  std::atomic<OwnerThread *> thread = nullptr;
};
MINIOBJC_GLOBAL Immortal<std::array<Seat, static_cast<size_t>(Owner::Last) + 1>> seats;
constinit bool ownersEnabled = false;

Seat &seatOf(Owner owner) { return (*seats)[static_cast<size_t>(owner)]; }

// Objects that later destructors of this thread make are born shared.
void vacateSeat(void *) {
  Seat &seat = seatOf(ownerThread.newborn.owner());
  const Guard guard(seat.lock);
  seat.thread = nullptr;
  ownerThread.gate = Owner::Closed;
  ownerThread.newborn = Isa::newborn(Owner::Shared);
}
MINIOBJC_GLOBAL ThreadExitHook seatExitHook(vacateSeat);

Owner takeSeat() {
  for (size_t index = 1; ownersEnabled && index < seats->size(); ++index) {
    Seat &seat = (*seats)[index];
    if (seat.thread.load(std::memory_order_relaxed))
      continue;
    const Guard guard(seat.lock);
    if (seat.thread)
      continue;
    seatExitHook.arm();
    seat.thread = &ownerThread;
    return ownerThread.gate = static_cast<Owner>(index);
  }
  return Owner::Shared;
}

} // namespace

void becomeOwner() {
  ownerThread.newborn = Isa::newborn(takeSeat());
  startRecycling();
}

bool mayUseAtomics(Owner owner) {
  if (!isThread(owner))
    return true;
  if (owner != ownerThread.newborn.owner())
    return false;
  if (++ownerThread.atomicSteps >= firstPatience << ownerThread.closings) {
    const Guard guard(seatOf(owner).lock);
    ownerThread.atomicSteps = 0;
    ownerThread.gate.store(owner, std::memory_order_relaxed);
  }
  return true;
}

Takeover::Takeover(Owner owner, Class cls) : Guard(seatOf(owner).lock) {
  OwnerThread *thread = seatOf(owner).thread;
  if (!thread || thread->gate.load(std::memory_order_relaxed) == Owner::Closed)
    return;
  thread->gate = Owner::Closed;
  if (!ProcessBarrier::run())
    fatal("membarrier has stopped working (%s): allow it, or set OBJC_COUNTING=atomic",
          strerror(errno));
  for (Backoff backoff; thread->busy.load(std::memory_order_acquire);)
    backoff.wait();
  if (thread->closings < mostDoublings)
    ++thread->closings;
  if (thread->closings >= closingsToBlameAClass)
    cls->set(ClassFlag::BornShared);
}

void noteAtomicDeath(Owner owner, Class cls) {
  mayUseAtomics(owner);
  // Now and then, a class whose instances are born shared gets another chance.
  static MINIOBJC_THREAD_LOCAL uint16_t deaths;
  if (cls->has(ClassFlag::BornShared) && ++deaths == 0)
    cls->clear(ClassFlag::BornShared);
}

void startOwners() {
  ownersEnabled = chooseOption("OBJC_COUNTING", {"owned", "atomic"}) != "atomic" &&
                  !threadSanitizerPresent() && ProcessBarrier::enable();
  // The child loses the other threads.
  pthread_atfork(nullptr, nullptr, [] {
    for (Seat &seat : *seats)
      if (seat.thread != &ownerThread)
        seat.thread = nullptr;
  });
}

} // namespace miniobjc
