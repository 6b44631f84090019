#include "inspect/tools.h"

#include "base/options.h"
#include "inspect/checkers.h"
#include "inspect/heap_report.h"
#include "inspect/layout.h"
#include "inspect/report.h"
#include "inspect/shadow.h"
#include "inspect/trace.h"
#include "inspect/zombies.h"
#include "isa/header.h"
#include "model/class_builder.h"
#include "model/class_table.h"
#include "model/observer.h"
#include "model/overrides.h"
#include "object/alloc.h"
#include "zone/recycler.h"

#include <cerrno>

namespace miniobjc {
namespace {

// What is running.
struct Tools {
  bool census = false, stacks = false, zombies = false, sanitizer = false, memcheck = false;
  std::optional<miniobjc_heap_format> reportAtExit;
  std::atomic<const char *> layoutToShow = nullptr;
  std::atomic<bool> sawPlacedObject = false;
  // In the child of a fork, the births that its parent reports.
  std::optional<uint64_t> inheritedBirths;
};
constinit Tools tools;
MINIOBJC_GLOBAL Immortal<Trace> trace;

constinit Shadow shadow;
constinit Observer hooks{};
void (*deallocateForReal)(void *block) = nullptr;

// A layout is shown with the first instance, so that the program need not end.
void offerLayout(Class cls) {
  const char *name = tools.layoutToShow.load(std::memory_order_relaxed);
  if (name && strcmp(name, nameOf(cls)) == 0 && tools.layoutToShow.exchange(nullptr)) {
    report(describeLayout(cls));
    tellCommand(Progress::LayoutShown);
  }
}

// ---- Births and deaths.

// Another zone may go on using the memory of a dead object.
bool isHiddenFromMemcheck(id object) {
  if (!tools.memcheck || isaOf(object).isPacked())
    return false;
  const ZoneStamp *stamp = stampOf(object);
  return !stamp || stamp->zone == miniobjc_zone_system();
}

[[gnu::noinline]] id born(id object, size_t size, const char *function) {
  const auto kept = keepingErrno();
  const size_t distance = headerDistanceOf(object), counted = std::min(size, Birth::largest);
  const uint32_t origin = tools.census ? countBirth(classOf(object), counted, tools.stacks) : 0;
  shadow[reinterpret_cast<char *>(object) - distance] = Birth::of(origin, distance, counted);
  if (isHiddenFromMemcheck(object))
    tellMemcheckOfBirth(object, size);
  trace->born(object, size, function);
  offerLayout(classOf(object));
  return object;
}

// The object that was in a block, if the tools saw its birth.
id died(void *block) {
  Birth *word = shadow.find(block);
  if (!word || !word->granules)
    return nullptr;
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
  return object;
}

[[gnu::noinline]] void deallocate(void *block) {
  if (!died(block) || !tools.zombies)
    deallocateForReal(block);
}

// Keeping this memory would stop an arena from being destroyed, so such a zombie lasts only until
// its zone reuses the block.
void leavesZone(void *block) {
  if (died(block))
    shadow[block] = {};
}

// With only the census running, these take the common case with no call of their own.

id bornQuickly(id object, size_t size, const char *function) {
  const Tally *tally = findTally(isaOf(object).cls());
  if (!tally || size > Birth::largest) [[unlikely]]
    return born(object, size, function);
  const uint32_t index = tally->index;
  const size_t distance = headerDistanceOf(object);
  Counter *counter = findCounter(index);
  Birth *word = shadow.find(reinterpret_cast<char *>(object) - distance);
  if (!counter || !word) [[unlikely]]
    return born(object, size, function);
  *word = Birth::of(index, distance, size);
  countUp(*counter, size);
  return object;
}

[[gnu::always_inline]] inline bool diedQuickly(void *block) {
  Birth *word = shadow.find(block);
  Counter *counter = word && word->origin ? findCounter(word->origin) : nullptr;
  if (!counter || counter->tally->rising.load(std::memory_order_relaxed)) [[unlikely]]
    return false;
  countDown(*counter, std::exchange(*word, {}).size());
  return true;
}

[[gnu::noinline]] void deallocateAtPeak(void *block) {
  if (const Birth *word = shadow.find(block); word && word->origin)
    if (Counter *counter = findCounter(word->origin))
      notePeak(*counter);
  diedQuickly(block) ? deallocateForReal(block) : deallocate(block);
}

void deallocateQuickly(void *block) {
  diedQuickly(block) ? deallocateForReal(block) : deallocateAtPeak(block);
}

void recycleQuickly(void *block, Granules granules) {
  if (!bins[granules].room) [[unlikely]]
    return deallocateQuickly(block);
  diedQuickly(block) ? recycleOrFree(block, granules) : deallocateAtPeak(block);
}

// ---- The other events.

ClassFlags withholds(Class cls) {
  return {static_cast<uint16_t>(isZombieClass(cls) ? ClassFlag::DefaultCounting
                                                   : trace->withholds(cls))};
}

void sent(id receiver, SEL selector, Class cls, IMP imp, bool inTwoSteps) {
  if (isZombieClass(classOf(receiver)))
    reportZombie(receiver, sel_getName(selector));
  trace->sent(receiver, selector, cls, imp, inTwoSteps);
}

void placed(id object) {
  const auto kept = keepingErrno();
  if (tools.census)
    countPlaced(classOf(object));
  if (tools.zombies && !tools.sawPlacedObject.exchange(true))
    report("objc: objects that are allocated behind the runtime's back cannot become zombies. The "
           "first is of class " +
           printable(nameOf(classOf(object))) + ". For GNUstep's, set NSZombieEnabled=YES.\n");
  trace->placed(object);
  offerLayout(classOf(object));
}

void counts(id object, int change) {
  if (isZombieClass(classOf(object)))
    reportZombie(object, change > 0 ? "retain" : "release");
  trace->counts(object, change);
}

// Puts the hooks in place for the tools that are now running.
void observe() {
  if (!observer) {
    shadow.start();
    deallocateForReal = defaultHeap.deallocate;
  }
  const bool censusAlone = tools.census && !tools.stacks && !tools.zombies && !tools.sanitizer &&
                           !tools.memcheck && !tools.layoutToShow && !trace->allocations;
  defaultHeap.deallocate = censusAlone ? deallocateQuickly : deallocate;
  hooks = {
      .withholds = withholds,
      .mayCache = [](Class cls, const Selector *key) { return trace->mayCache(cls, key); },
      .decides = [](const char *function, Class cls,
                    ClassFlag flags) { return trace->decides(function, cls, flags); },
      .sent = sent,
      .born = censusAlone ? bornQuickly : born,
      .placed = placed,
      .counts = counts,
      .frees = censusAlone ? recycleQuickly : [](void *block, Granules) { deallocate(block); },
      .leavesZone = leavesZone,
  };
  const Guard guard(*classesLock);
  observer = &hooks;
  // Other classes have no path that avoids the observer.
  for (Class cls : *packedClasses)
    updateFlags(cls);
}

// ---- Options, and the end of the program.

void chooseTrace() {
  const auto chosen = chooseOption("OBJC_TRACE", {"yes", "no", "messages", "counts", "all"});
  const char *names = textOption("OBJC_TRACE_CLASS");
  trace->allocations = chosen ? chosen != "no" : names != nullptr;
  trace->messages = chosen == "messages" || chosen == "all";
  trace->counting = chosen == "counts" || chosen == "all";
  while (trace->allocations && names && *(names += strspn(names, ",")))
    names += trace->classNames.emplace_back(names, strcspn(names, ",")).size();
}

void chooseCensus() {
  const auto style = chooseOption("OBJC_HEAP", {"yes", "no", "json"});
  const auto stacks = chooseOption("OBJC_HEAP_STACKS", {"yes", "no", "live"}).value_or("no");
  if (style ? style == "no" : stacks == "no")
    return;
  tools.census = true;
  tools.stacks = stacks != "no";
  tools.reportAtExit = style == "json"    ? MINIOBJC_HEAP_JSON
                       : stacks == "live" ? MINIOBJC_HEAP_LIVE_STACKS
                       : tools.stacks     ? MINIOBJC_HEAP_STACKS
                                          : MINIOBJC_HEAP_TABLE;
}

// A class made at run time may be gone by the end.
void (*willFreeClassForReal)(id) = nullptr;
void noteDisposal(id object) {
  if (Class cls = reinterpret_cast<Class>(object); !class_isMetaClass(cls)) {
    offerLayout(cls);
    const Guard guard(*classesLock);
    if (!trace->classNames.empty() && trace->covers(cls) &&
        std::ranges::find(trace->disposedNames, nameOf(cls)) == trace->disposedNames.end())
      trace->disposedNames.emplace_back(nameOf(cls));
  }
  willFreeClassForReal(object);
}

void complainOfMissingClass(const char *name) {
  report(printable(format("objc: %s has no class named %s", program_invocation_short_name, name)) +
         '\n');
}

// Libraries that use the runtime are finalized before it is, so their last releases are counted.
[[gnu::destructor]] void finishTools() {
  if (!observer)
    return;
  if (const char *name = tools.layoutToShow; name && !tools.inheritedBirths) {
    if (Class cls = objc_lookUpClass(name))
      offerLayout(cls);
    if (tools.layoutToShow)
      complainOfMissingClass(name);
  }
  for (const String &name : trace->classNames)
    if (!tools.inheritedBirths && !objc_lookUpClass(name.c_str()) &&
        std::ranges::find(trace->disposedNames, name) == trace->disposedNames.end())
      complainOfMissingClass(name.c_str());
  if (const auto style = tools.reportAtExit) {
    const Census census = takeCensus();
    if (census.births() == tools.inheritedBirths)
      return;
    flushOutputBeforeReport();
    report(describeCensus(census, *style));
    // The folded format has no place for a remark.
    if (const String note = placedObjectsNote(census);
        !note.empty() && style != MINIOBJC_HEAP_TABLE && style != MINIOBJC_HEAP_JSON)
      warn("%.*s", static_cast<int>(note.size() - 1), note.c_str());
  }
  tellCommand(Progress::Exited);
}

} // namespace

void startTools() {
  chooseTrace();
  chooseCensus();
  const bool zombies = switchOption("OBJC_ZOMBIES");
  if (const char *name = textOption("OBJC_LAYOUT"))
    tools.layoutToShow = copyString(name);
  tools.sanitizer = adaptHeapToSanitizer();
  tools.memcheck = memcheckPresent() && defaultHeap.zone == miniobjc_zone_system();
  if (tools.sanitizer)
    defineZombieClass();
  if (tools.sanitizer || tools.memcheck)
    observe();
  if (!trace->allocations && !tools.census && !zombies && !tools.layoutToShow)
    return;

  openReport();
  tellCommand(Progress::Started);
  willFreeClassForReal = std::exchange(willFreeClass, noteDisposal);
  pthread_atfork(nullptr, nullptr, [] { tools.inheritedBirths = takeCensus().births(); });
  if (zombies)
    miniobjc_zombies_start();
  observe();
}

} // namespace miniobjc

using namespace miniobjc;

bool miniobjc_heap_start(bool stacks) {
  if (tools.census)
    return tools.stacks || !stacks;
  tools.census = true;
  tools.stacks = stacks;
  observe();
  return true;
}

char *miniobjc_heap_copy_report(miniobjc_heap_format format) {
  const bool folded = format == MINIOBJC_HEAP_STACKS || format == MINIOBJC_HEAP_LIVE_STACKS;
  const bool possible =
      folded ? tools.stacks
             : tools.census && (format == MINIOBJC_HEAP_TABLE || format == MINIOBJC_HEAP_JSON);
  return possible ? copyString(describeCensus(takeCensus(), format)) : nullptr;
}

void miniobjc_zombies_start() {
  if (std::exchange(tools.zombies, true))
    return;
  openReport();
  defineZombieClass();
  observe();
}
