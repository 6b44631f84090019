#include "object/owner.h"

#include "base/barrier.h"
#include "base/options.h"

namespace miniobjc {
namespace {

using State = Seat::State;

// A closed gate opens after this many atomic steps, doubled for each time it has been closed. A
// handshake costs about as much as a few hundred of them.
constexpr uint32_t firstPatience = 128;
constexpr uint8_t mostDoublings = 10;
// From here on, a class that closes the gate has its instances born shared.
constexpr uint8_t closingsToBlameAClass = 4;

constexpr State vacant{Owner::Closed, false, false, 0, 0};
constinit Seat noSeat{vacant, 0, 0};
constinit std::array<Seat, static_cast<size_t>(Owner::Last) + 1> seats{};
constinit std::atomic<bool> gatesMayOpen = false;

// Applies `change` to the state in one atomic step, and returns the state as it was.
template <class Change> State update(Seat &seat, Change change) {
  for (State old = seat.state;;) {
    State next = old;
    change(next);
    if (seat.state.compare_exchange_weak(old, next))
      return old;
  }
}

void openGate(Owner owner) {
  ownerThread.seat->atomicSteps = 0;
  update(*ownerThread.seat, [owner](State &state) {
    if (!state.takers && gatesMayOpen)
      state = {owner, true, true, state.closings, 0};
  });
}

// Objects that later destructors of this thread make are born shared.
MINIOBJC_GLOBAL ThreadExitHook seatExitHook([](void *) {
  Seat &seat = *std::exchange(ownerThread, {Isa::newborn(Owner::Shared), &noSeat}).seat;
  update(seat, [](State &state) { state = {Owner::Closed, false, false, 0, state.takers}; });
});

Owner takeSeat() {
  for (size_t index = 1; index < seats.size() && gatesMayOpen && threadHasSequences(); ++index) {
    State old = seats[index].state;
    const State taken{Owner::Closed, true, false, 0, old.takers};
    if (old.occupied || !seats[index].state.compare_exchange_strong(old, taken))
      continue;
    seatExitHook.arm();
    ownerThread.seat = &seats[index];
    openGate(static_cast<Owner>(index));
    return static_cast<Owner>(index);
  }
  return Owner::Shared;
}

} // namespace

constinit MINIOBJC_THREAD_LOCAL OwnerThread ownerThread{Isa(0), &noSeat};

Owner chooseOwner(Class cls) {
  if (!ownerThread.newborn.isPacked()) {
    ownerThread.newborn = Isa::newborn(takeSeat());
    startRecycling();
  }
  // An owner would count without sending +initialize.
  if (!cls->has(ClassFlag::Initialized) && cls->has(ClassFlag::PackedIsa))
    return Owner::Shared;
  if (!cls->has(ClassFlag::BornShared))
    return ownerThread.newborn.owner();
  // Now and then, such a class gets another chance.
  if (ownerThread.seat != &noSeat && ++ownerThread.seat->sharedBirths == 0)
    cls->clear(ClassFlag::BornShared);
  return Owner::Shared;
}

bool mayUseAtomics(Owner owner) {
  if (!isThread(owner) || owner != ownerThread.newborn.owner())
    return !isThread(owner);
  Seat &seat = *ownerThread.seat;
  if (++seat.atomicSteps >= firstPatience << seat.state.load(std::memory_order_relaxed).closings)
    openGate(owner);
  return true;
}

Takeover::Takeover(Owner owner, Class cls) : seat_(seats[static_cast<size_t>(owner)]) {
  const State old = update(seat_, [](State &state) {
    state.closings += isThread(state.gate) && state.closings < mostDoublings;
    state.gate = Owner::Closed;
    ++state.takers;
  });
  // Another taker may have closed the gate and then been stopped, so this one does not rely on it.
  if (!old.mayBeStoring)
    return;
  if (!abortAllSequences())
    gatesMayOpen = false;
  update(seat_, [](State &state) { state.mayBeStoring = false; });
  if (old.closings + 1 >= closingsToBlameAClass)
    cls->set(ClassFlag::BornShared);
}

Takeover::~Takeover() {
  update(seat_, [](State &state) { --state.takers; });
}

void startOwners() {
  sequenceAreaOffset = __rseq_offset;
  gatesMayOpen = chooseOption("OBJC_COUNTING", {"owned", "atomic"}) != "atomic" &&
                 !threadSanitizerPresent() && threadHasSequences() && canAbortSequences();
  // The child loses the other threads.
  pthread_atfork(nullptr, nullptr, [] {
    for (Seat &seat : seats)
      if (&seat == ownerThread.seat)
        update(seat, [](State &state) { state.takers = 0; });
      else if (const State state = seat.state; state.occupied || state.takers)
        seat.state = vacant;
  });
}

} // namespace miniobjc
