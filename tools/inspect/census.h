// Counts objects by class. Each thread has counters of its own, so that a birth or a death takes no
// atomic operation.
//
// A peak is a sum over threads, yet it is exact without summing every time. Each counter has a
// ceiling, and the ceilings add up to the peak so far, so no new peak can come about until a thread
// passes its own. That marks the class as rising. The next death then adds up the counters, notes
// the peak and deals out new ceilings.
#pragma once

#include "base/thread.h"
#include "stack.h"

#include <miniobjc/inspect.h>

namespace miniobjc {

enum Measure : uint8_t { Objects, Bytes };
constexpr std::array measures{Objects, Bytes};

// Classes of one name share a tally, which outlives them.
struct Tally {
  const char *name;
  uint32_t index;
  std::atomic<bool> rising = false;
  std::atomic<uint64_t> placed = 0; // objects that the program allocated itself
  struct {
    int64_t live, total; // of the threads that have ended
    int64_t peak;
  } gauges[measures.size()]{};
};

// One thread's share of a tally. `live` is negative in a thread that frees what others allocate.
struct Counter {
  Tally *tally;
  struct {
    int64_t live, total, ceiling;
  } gauges[measures.size()];
};

// Other threads read a counter and set its ceiling.
inline int64_t peek(int64_t &value) {
  return std::atomic_ref(value).load(std::memory_order_relaxed);
}
inline void poke(int64_t &value, int64_t next) {
  std::atomic_ref(value).store(next, std::memory_order_relaxed);
}

[[gnu::visibility("hidden")]] extern constinit
    MINIOBJC_THREAD_LOCAL Vector<Counter> *threadCounters;

// This thread's counter for a tally, if it has one yet.
inline Counter *findCounter(uint32_t index) {
  Vector<Counter> *counters = threadCounters;
  return counters && counters->data() + index < std::to_address(counters->end())
             ? counters->data() + index
             : nullptr;
}

// A class's tally, if it has one yet.
inline Tally *findTally(Class cls) {
  return static_cast<Tally *>(cls->record->observation.load(std::memory_order_acquire));
}

[[gnu::always_inline]] inline void countUp(Counter &counter, size_t size) {
  const auto raise = [&](Measure measure, int64_t amount) {
    auto &gauge = counter.gauges[measure];
    const int64_t live = gauge.live + amount;
    poke(gauge.live, live);
    poke(gauge.total, gauge.total + amount);
    if (live > peek(gauge.ceiling)) [[unlikely]]
      if (!counter.tally->rising.load(std::memory_order_relaxed))
        counter.tally->rising.store(true, std::memory_order_relaxed);
  };
  raise(Objects, 1);
  raise(Bytes, static_cast<int64_t>(size));
}

// Notes the peak of a rising tally, and deals out new ceilings.
void notePeak(Counter &counter);

[[gnu::always_inline]] inline void countDown(Counter &counter, size_t size) {
  if (counter.tally->rising.load(std::memory_order_relaxed)) [[unlikely]]
    notePeak(counter);
  poke(counter.gauges[Objects].live, counter.gauges[Objects].live - 1);
  poke(counter.gauges[Bytes].live, counter.gauges[Bytes].live - static_cast<int64_t>(size));
}

// These take every case. An origin is a tally's index, or a site's if there are stacks; never 0.
uint32_t countBirth(Class cls, size_t size, bool withStack);
void countDeath(uint32_t origin, size_t size, bool withStack);
void countPlaced(Class cls);

// The objects of one class that one stack has allocated.
struct Site {
  const Tally *tally;
  Stack stack;
  uint64_t liveObjects = 0, liveBytes = 0, totalObjects = 0, totalBytes = 0;
};

struct Census {
  struct Row {
    const char *name;
    miniobjc_heap_usage usage;
    uint64_t placed;
  };
  Vector<Row> rows;
  Vector<Site> sites;

  // Of every kind, so far.
  uint64_t births() const;
};
Census takeCensus();
miniobjc_heap_usage usageOf(Class cls);

} // namespace miniobjc
