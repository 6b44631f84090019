// What a benchmark case is written with. It is plain C, so that every compiler ABI of every runtime
// takes the same cases; harness.cpp hands them to Google Benchmark.
#ifndef MINIOBJC_BENCH_HARNESS_H
#define MINIOBJC_BENCH_HARNESS_H

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct Run {
  long size;
  void *state;
} Run;

typedef struct Case {
  const char *name;
  const char *title;
  void (*body)(Run *run);
  // How many times better than the best peer miniobjc means to be, if there is such a goal.
  double target;
  // A case with a size runs at that size and at ten times it.
  long size;
  // The body changes the process for good, so it runs once, for a single batch.
  bool once;
  // The result is what the body gives to reportBytes, not a time.
  bool memory;
} Case;

void registerCase(const Case *description);

// Defines a case. Further arguments initialise fields of Case; the body that follows sees `run`.
#define CASE(...) CASE_NUMBERED(__COUNTER__, __VA_ARGS__)
#define CASE_NUMBERED(number, ...) CASE_NAMED(number, __VA_ARGS__)
#define CASE_NAMED(number, ...)                                                                    \
  static void body##number(Run *run);                                                              \
  __attribute__((constructor)) static void register##number(void) {                                \
    static const Case description = {__VA_ARGS__, .body = body##number};                           \
    registerCase(&description);                                                                    \
  }                                                                                                \
  static void body##number(Run *run)

// Starts the clock and returns how many batches to do, each of `operations` operations.
long startTiming(Run *run, long operations);
void stopTiming(Run *run);

// Times the statement that follows, which does `operations` operations, or one.
#define TIMED_BATCH(operations)                                                                    \
  for (long left = startTiming(run, operations); left > 0 || (stopTiming(run), false); --left)
#define TIMED TIMED_BATCH(1)

// Runs `work` on several new threads, released together, and waits for them.
typedef void Work(long count, void *context);
void runOnThreads(int threads, Work *work, long count, void *context);
// Times that. The result is the time that each thread takes for an operation.
void timeOnThreads(Run *run, int threads, Work *work, void *context);
int coreCount(void);

long residentBytes(void);
void reportBytes(Run *run, double bytes);

// A zeroed array whose pages are resident already, to be passed to free.
void *makeArray(long count, long elementSize);
// A number below `limit`, from a sequence that is the same in every process.
long randomBelow(long limit);
void throwFromCxx(void);

// A runtime that does the work wrongly gets no figure.
__attribute__((noreturn)) void failCase(const char *condition, const char *file, int line);
#define EXPECT(condition) ((condition) ? (void)0 : failCase(#condition, __FILE__, __LINE__))

#define UNUSED __attribute__((unused))

// Keeps the optimiser from dropping the computation of a value.
#define KEEP(value) __asm__ volatile("" : : "r"(value) : "memory")

#ifdef __cplusplus
}
#endif

#endif
