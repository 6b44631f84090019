// What the parts of the stress program share.
//
// Their own atomics are relaxed wherever the runtime should provide the ordering, so that
// ThreadSanitizer judges the runtime's synchronization and not theirs.
#pragma once

#include <objc/objc-arc.h>
#include <objc/runtime.h>

#include <atomic>
#include <cstdint>
#include <random>

namespace stress {

constexpr unsigned workerCount = 8;
constexpr auto relaxed = std::memory_order_relaxed;

[[noreturn]] void fail(const char *file, int line, const char *what);
#define REQUIRE(...) ((__VA_ARGS__) ? (void)0 : stress::fail(__FILE__, __LINE__, #__VA_ARGS__))

class Random {
public:
  explicit Random(unsigned seed) : engine_(seed) {}
  unsigned below(size_t limit) { return engine_() % limit; }
  Random split() { return Random(static_cast<unsigned>(engine_() ^ 0x5bd1e995)); }
  template <class Items> auto &among(Items &items) { return items[below(std::size(items))]; }

private:
  std::minstd_rand engine_;
};

struct Worker {
  unsigned index;
  Random random;
};

// Counts of what the whole run did, in memory that all its processes share.
struct Totals {
  std::atomic<uint64_t> steps, deaths, handOvers, takenFromOwner, parkings;
};
extern Totals *totals;

// objects.cpp
void prepareObjects();
void checkEveryObjectHasDied();
// Whether this thread owns the objects that it makes.
bool hasOwnerId();
void passObject(Worker &worker);
void useWeakReference(Worker &worker);
void useProperty(Worker &worker);
void useAssociation(Worker &worker);
void useMonitor(Worker &worker);
void raceLastRelease(Worker &worker);
void takeObjectsFromTheirOwner(Worker &worker);
void exitThreadWithFullPool(Worker &worker);

// classes.cpp
void prepareClasses();
void swizzle(Worker &worker);
void sendToSwizzled(Worker &worker);
void addMethod(Worker &worker);
void sendToAdded(Worker &worker);
void makeAndDisposeClass(Worker &worker);
void sendFirstMessage(Worker &worker);
void registerSelector(Worker &worker);
void openPlugin(Worker &worker);

} // namespace stress
