// Runs the cases under Google Benchmark, whose options all work. `--describe` instead prints the
// cases and the libraries in use as JSON, for compare.py.
#include "harness.h"

#include <benchmark/benchmark.h>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <dlfcn.h>
#include <fstream>
#include <iomanip>
#include <iostream>
#include <latch>
#include <random>
#include <sched.h>
#include <stdexcept>
#include <string>
#include <string_view>
#include <thread>
#include <unistd.h>
#include <vector>

namespace {

struct SizedCase {
  std::string name;
  const Case *description;
  long size;
};

std::vector<SizedCase> &allCases() {
  static std::vector<SizedCase> cases;
  return cases;
}

benchmark::State &stateOf(Run *run) { return *static_cast<benchmark::State *>(run->state); }

const std::vector<int> &allowedCores() {
  static const std::vector<int> cores = [] {
    cpu_set_t allowed;
    EXPECT(sched_getaffinity(getpid(), sizeof allowed, &allowed) == 0);
    std::vector<int> found;
    for (int core = 0; core < CPU_SETSIZE; ++core)
      if (CPU_ISSET(core, &allowed))
        found.push_back(core);
    return found;
  }();
  return cores;
}

void stayOnCore(int core) {
  cpu_set_t only;
  CPU_ZERO(&only);
  CPU_SET(core, &only);
  EXPECT(sched_setaffinity(0, sizeof only, &only) == 0);
}

const char *libraryDefining(const char *symbol) {
  Dl_info info{};
  return dladdr(dlsym(RTLD_DEFAULT, symbol), &info) != 0 ? info.dli_fname : "";
}

void describe() {
  std::cout << std::boolalpha << "{\"runtime\": " << std::quoted(libraryDefining("objc_getClass"))
            << ", \"malloc\": " << std::quoted(libraryDefining("malloc"))
            << ", \"compiler\": " << std::quoted(BENCH_COMPILER) << ", \"cases\": [";
  const char *separator = "\n";
  for (const auto &[name, description, size] : allCases()) {
    std::cout << separator << "{\"name\": " << std::quoted(name)
              << ", \"title\": " << std::quoted(description->title)
              << ", \"target\": " << description->target << ", \"size\": " << size
              << ", \"tenfold\": " << (size != description->size)
              << ", \"memory\": " << description->memory << "}";
    separator = ",\n";
  }
  std::cout << "]}\n";
}

void registerWithBenchmark(const SizedCase &sized) {
  auto *entry = benchmark::RegisterBenchmark(sized.name.c_str(), [&sized](benchmark::State &state) {
    Run run{sized.size, &state};
    sized.description->body(&run);
  });
  entry->UseRealTime();
  if (sized.description->once)
    entry->Iterations(1)->Repetitions(1);
}

} // namespace

void registerCase(const Case *description) {
  std::string name = description->name;
  if (description->size == 0) {
    allCases().push_back({name, description, 0});
    return;
  }
  for (long size : {description->size, description->size * 10})
    allCases().push_back({name + "/" + std::to_string(size), description, size});
}

long startTiming(Run *run, long operations) {
  benchmark::State &state = stateOf(run);
  long batches = (state.max_iterations + operations - 1) / operations;
  EXPECT(state.KeepRunningBatch(batches * operations));
  return batches;
}

void stopTiming(Run *run) { EXPECT(!stateOf(run).KeepRunningBatch(1)); }

void runOnThreads(int threads, Work *work, long count, void *context) {
  std::latch ready(threads);
  std::vector<std::jthread> workers(threads);
  for (int i = 0; i < threads; ++i)
    workers[i] = std::jthread([&, i] {
      // In so short a run, the scheduler often leaves two threads taking turns on one core.
      if (threads == 2)
        stayOnCore(allowedCores()[i % coreCount()]);
      ready.arrive_and_wait();
      work(count, context);
    });
}

void timeOnThreads(Run *run, int threads, Work *work, void *context) {
  // Long enough that starting the threads does not show, and that they overlap.
  constexpr long batch = 100'000;
  runOnThreads(threads, work, startTiming(run, batch) * batch, context);
  stopTiming(run);
}

int coreCount() { return static_cast<int>(allowedCores().size()); }

// The counters in /proc/self/statm are approximate; this file is not.
long residentBytes() {
  std::ifstream file("/proc/self/smaps_rollup");
  std::string word;
  while (file >> word && word != "Rss:") {
  }
  long kilobytes = 0;
  EXPECT(file >> kilobytes);
  return kilobytes * 1024;
}

void reportBytes(Run *run, double bytes) { stateOf(run).counters["bytes"] = bytes; }

void *makeArray(long count, long elementSize) {
  void *array = std::malloc(count * elementSize);
  EXPECT(array);
  KEEP(array); // or the two calls become a calloc, which touches no page
  return std::memset(array, 0, count * elementSize);
}

long randomBelow(long limit) {
  static std::minstd_rand generator;
  return static_cast<long>(generator()) % limit;
}

void throwFromCxx() { throw std::runtime_error("thrown for a case to catch"); }

void failCase(const char *condition, const char *file, int line) {
  std::fprintf(stderr, "%s:%d: expected %s\n", file, line, condition);
  std::abort();
}

int main(int argc, char **argv) {
  if (argc == 2 && std::string_view(argv[1]) == "--describe") {
    describe();
    return 0;
  }
  for (const SizedCase &sized : allCases())
    registerWithBenchmark(sized);
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv))
    return 2;

  // glibc and libstdc++ skip their atomics in a process with one thread. Real programs have more.
  std::thread([] {
    for (;;)
      pause();
  }).detach();
  return benchmark::RunSpecifiedBenchmarks() > 0 ? 0 : 1;
}
