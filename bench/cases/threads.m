// Making and destroying objects on several threads. A class gets its first message before the
// threads start, because not every runtime survives a race for that.
#include "classes.h"

#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>

static void makeAndRelease(long count, void *cls) {
  for (long i = 0; i < count; ++i)
    RELEASE([[(Class)cls alloc] init]);
}

CASE("threads/alloc", "alloc + release on two threads at once", .target = 4) {
  timeOnThreads(run, 2, makeAndRelease, [Small class]);
}

CASE("threads/crowd", "alloc + release, four threads to a core") {
  timeOnThreads(run, 4 * coreCount(), makeAndRelease, [Small class]);
}

CASE("threads/short-lived", "a thread that makes 100 objects and ends", .size = 100) {
  TIMED_BATCH(run->size) {
    for (long i = 0; i < run->size; ++i)
      runOnThreads(1, makeAndRelease, 100, [Small class]);
  }
}

static void releaseAll(long count, void *objects) {
  for (long i = 0; i < count; ++i)
    RELEASE(((id *)objects)[i]);
}

CASE("threads/handover", "made on one thread, released on another", .target = 1.5, .size = 50000) {
  id *objects = makeArray(run->size, sizeof(id));
  TIMED_BATCH(run->size) {
    for (long i = 0; i < run->size; ++i)
      objects[i] = [[Traveller alloc] init];
    runOnThreads(1, releaseAll, run->size, objects);
  }
  free(objects);
}

// A ring between two threads, in which an empty slot is nil. The first to arrive produces.
enum { RingSize = 4096 };
typedef struct {
  atomic_flag hasProducer;
  _Atomic(void *) slots[RingSize];
} Ring;

static void produceOrConsume(long count, void *context) {
  Ring *ring = context;
  bool consumes = atomic_flag_test_and_set(&ring->hasProducer);
  for (long i = 0; i < count; ++i) {
    _Atomic(void *) *slot = &ring->slots[i % RingSize];
    id object;
    while (((object = atomic_load_explicit(slot, memory_order_acquire)) != nil) != consumes)
      sched_yield();
    atomic_store_explicit(slot, consumes ? nil : [[Traveller alloc] init], memory_order_release);
    if (consumes)
      RELEASE(object);
  }
}

CASE("threads/pipeline", "a producer and a consumer, per object") {
  Ring ring = {.hasProducer = ATOMIC_FLAG_INIT};
  [Traveller class];
  timeOnThreads(run, 2, produceOrConsume, &ring);
}
