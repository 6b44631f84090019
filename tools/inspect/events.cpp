#include "events.h"

#include "base/address_map.h"
#include "census.h"
#include "checkers.h"
#include "layout.h"
#include "report.h"
#include "zombies.h"

#include <bit>

namespace miniobjc {

constinit Tools tools;
MINIOBJC_GLOBAL Immortal<Trace> trace;

namespace {

// ---- Births and deaths.

// All zero for a block that the tools know nothing of.
struct Birth {
  uint32_t origin : 25;     // the census's index; 0 if it has not counted the object
  uint32_t dead : 1;        // the object is a zombie
  uint32_t headerOrder : 6; // the bit width of its distance from the block, a power of two or 0
  uint32_t granules;        // its size, in units of objectAlignment

  // A larger object counts as this.
  static constexpr size_t largest = UINT32_MAX * objectAlignment;

  static Birth of(uint32_t origin, size_t distance, size_t size) {
    return {origin, false, static_cast<uint32_t>(std::bit_width(distance)),
            static_cast<uint32_t>(size / objectAlignment)};
  }

  size_t size() const { return granules * objectAlignment; }
  id objectIn(void *block) const {
    return reinterpret_cast<id>(static_cast<char *>(block) + (size_t{1} << headerOrder >> 1));
  }
};

// By the address of the block. Keeping it apart leaves objects as they are with the tools off.
using Births = AddressMap<Birth, objectAlignment, 26>;
constinit Births *births = nullptr;

// Another zone may go on using the memory of a dead object.
bool isHiddenFromMemcheck(id object) {
  const Header *header = tools.memcheck ? findHeader(object) : nullptr;
  return header && (!header->fromExplicitZone || core().zoneOf(object) == core().systemZone());
}

[[gnu::noinline]] id born(id object, size_t size) {
  const auto kept = keepingErrno();
  char *block = startOfBlock(object);
  const size_t counted = std::min(size, Birth::largest);
  const uint32_t origin =
      tools.census ? countBirth(core().classOf(object), counted, tools.stacks) : 0;
  (*births)[block] = Birth::of(origin, reinterpret_cast<char *>(object) - block, counted);
  if (isHiddenFromMemcheck(object))
    tellMemcheckOfBirth(object, size);
  trace->born(object, size);
  offerLayout(core().classOf(object));
  return object;
}

// True if the object stays, as a zombie.
[[gnu::noinline]] bool died(void *block) {
  Birth *word = births->find(block);
  if (!word || !word->granules)
    return false;
  const auto kept = keepingErrno();
  const Birth birth = std::exchange(*word, {});
  id object = birth.objectIn(block);
  if (birth.dead)
    reportZombie(object, "dealloc");
  if (birth.origin)
    countDeath(birth.origin, birth.size(), tools.stacks);
  trace->died(object);
  if (tools.zombies) {
    bury(object);
    *word = {0, true, birth.headerOrder, birth.granules};
  } else if (tools.sanitizer) {
    giveZombieClass(object);
  } else if (isHiddenFromMemcheck(object)) {
    tellMemcheckOfDeath(object);
  }
  return tools.zombies;
}

// Keeping this memory would stop an arena from being destroyed, so such a zombie lasts only until
// its zone reuses the block.
void leavesZone(void *block) {
  if (died(block))
    (*births)[block] = {};
}

// With only the census running, these two take the common case with no call of their own.

id bornQuickly(id object, size_t size) {
  char *block = startOfBlock(object);
  const Tally *tally = findTally(isaOf(object).cls());
  Counter *counter = tally ? findCounter(tally->index) : nullptr;
  Birth *word = births->find(block);
  if (!counter || !word || size > Birth::largest) [[unlikely]]
    return born(object, size);
  *word = Birth::of(tally->index, reinterpret_cast<char *>(object) - block, size);
  countUp(*counter, size);
  return object;
}

bool diedQuickly(void *block) {
  Birth *word = births->find(block);
  Counter *counter = word && word->origin ? findCounter(word->origin) : nullptr;
  if (!counter) [[unlikely]]
    return died(block);
  countDown(*counter, std::exchange(*word, {}).size());
  return false;
}

// ---- The other events.

void sent(id receiver, SEL selector, Class cls, IMP imp, bool inTwoSteps) {
  if (isZombieClass(core().classOf(receiver)))
    reportZombie(receiver, nameOf(selector));
  trace->sent(receiver, selector, cls, imp, inTwoSteps);
}

void placed(id object) {
  const auto kept = keepingErrno();
  if (tools.census)
    countPlaced(core().classOf(object));
  if (static constinit std::atomic<bool> said = false; tools.zombies && !said.exchange(true))
    report("objc: objects that are allocated behind the runtime's back cannot become zombies. The "
           "first is of class " +
           printable(nameOf(core().classOf(object))) +
           ". For GNUstep's, set NSZombieEnabled=YES.\n");
  trace->placed(object);
  offerLayout(core().classOf(object));
}

void counts(id object, int change) {
  if (isZombieClass(core().classOf(object)))
    reportZombie(object, change > 0 ? "retain" : "release");
  trace->counts(object, change);
}

// A class made at run time may be gone by the end.
void disposes(Class cls) {
  offerLayout(cls);
  const CoreGuard guard(core().classesLock);
  if (!trace->classNames.empty() && trace->covers(cls) &&
      std::ranges::find(trace->disposedNames, nameOf(cls)) == trace->disposedNames.end())
    trace->disposedNames.emplace_back(nameOf(cls));
}

} // namespace

// A layout is shown with the first instance, so that the program need not end.
void offerLayout(Class cls) {
  const char *name = tools.layoutToShow.load(std::memory_order_relaxed);
  if (name && strcmp(name, nameOf(cls)) == 0 && tools.layoutToShow.exchange(nullptr)) {
    report(describeLayout(cls));
    tellCommand(Progress::LayoutShown);
  }
}

void observe() {
  if (!births)
    births = reserveZeroed<Births>(1);
  const bool censusAlone = tools.census && !tools.stacks && !tools.zombies && !tools.sanitizer &&
                           !tools.memcheck && !tools.layoutToShow && !trace->allocations;
  static constinit Observer events{};
  events = {
      .wantsCounts = [](Class cls) { return trace->counting && trace->covers(cls); },
      .mayCache = [](Class cls, const Selector *key) { return trace->mayCache(cls, key); },
      .enters =
          [](Class cls, const char *function) {
            if (cls && trace->allocations)
              trace->enters(cls, function);
            return cls;
          },
      .sent = sent,
      .born = censusAlone ? bornQuickly : born,
      .placed = placed,
      .counts = counts,
      .died = censusAlone ? diedQuickly : died,
      .leavesZone = leavesZone,
      .disposes = disposes,
  };
  core().observer = &events;
}

} // namespace miniobjc
