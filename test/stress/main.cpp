// Mixes everything the runtime does on more threads than cores, and checks invariants throughout.
//
// The run is a series of short rounds, each in a new process with the next seed, because much
// happens only once in a process: +initialize, the growth of a table, the loading of an image.
#include "stress.h"

#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <charconv>
#include <chrono>
#include <cinttypes>
#include <cstdio>
#include <cstring>
#include <latch>
#include <thread>
#include <vector>

namespace stress {

Totals *totals;

void fail(const char *file, int line, const char *what) {
  fprintf(stderr, "%s:%d: failed: %s\n", file, line, what);
  _exit(EXIT_FAILURE);
}

namespace {

constexpr const char *usage = R"(usage: stress SECONDS SEED [crowded|no-membarrier]
  crowded        Keep more threads alive than there are owner ids.
  no-membarrier  Run under a seccomp filter that refuses membarrier.
)";

constexpr unsigned stepsInARound = 10'000, secondsUntilHung = 120, ownerIds = 253;
constexpr int skipped = 77;

template <class Body> bool succeedsInChild(Body body) {
  const pid_t child = fork();
  REQUIRE(child >= 0);
  if (child == 0) {
    alarm(secondsUntilHung);
    body();
    _exit(EXIT_SUCCESS);
  }
  int status = 0;
  REQUIRE(waitpid(child, &status, 0) == child);
  if (WIFSIGNALED(status))
    fprintf(stderr, "a process ended with: %s\n", strsignal(WTERMSIG(status)));
  return status == 0;
}

void forkAndCarryOn(Worker &worker);

// GCC 12's ThreadSanitizer does not hold its allocator's locks across a fork, so a child can hang
// in it. clang 19's does.
#if defined(__SANITIZE_THREAD__) && !defined(__clang__)
constexpr unsigned forkWeight = 0;
#else
constexpr unsigned forkWeight = 1;
#endif

struct Step {
  void (*run)(Worker &);
  unsigned weight;
  bool afterFork; // It starts no thread, and needs nothing that a lost thread may have begun.
};
constexpr Step steps[] = {
    {passObject, 1000, true},
    {useWeakReference, 1000, true},
    {raceLastRelease, 500, true},
    {useProperty, 500, true},
    {useAssociation, 500, true},
    {useMonitor, 300, false},
    {takeObjectsFromTheirOwner, 10, false},
    {exitThreadWithFullPool, 3, false},
    {swizzle, 300, true},
    {sendToSwizzled, 1000, true},
    {addMethod, 100, true},
    {sendToAdded, 1000, true},
    {makeAndDisposeClass, 100, true},
    {sendFirstMessage, 100, false},
    {registerSelector, 200, true},
    {openPlugin, 3, false},
    {forkAndCarryOn, forkWeight, false},
};

void takeSteps(Worker &worker, unsigned count, bool afterFork) {
  std::vector<void (*)(Worker &)> choices;
  for (const Step &step : steps)
    if (step.afterFork || !afterFork)
      choices.insert(choices.end(), step.weight, step.run);
  for (unsigned done = 0; done < count; ++done) {
    void *pool = objc_autoreleasePoolPush();
    worker.random.among(choices)(worker);
    objc_autoreleasePoolPop(pool);
  }
  totals->steps.fetch_add(count, relaxed);
}

void forkAndCarryOn(Worker &worker) {
  REQUIRE(succeedsInChild([&] { takeSteps(worker, 200, true); }));
}

// Threads that take every owner id and keep it until they are told to leave.
class Crowd {
public:
  explicit Crowd(unsigned size) : arrived_(size) {
    for (unsigned index = 0; index < size; ++index)
      threads_.emplace_back([this, index] {
        owners_ += hasOwnerId();
        Worker worker{0, Random(index)};
        passObject(worker);
        arrived_.count_down();
        dismissed_.wait();
      });
    arrived_.wait();
    REQUIRE(owners_ <= ownerIds);
  }
  Crowd(const Crowd &) = delete;
  Crowd &operator=(const Crowd &) = delete;
  ~Crowd() { dismissed_.count_down(); }

private:
  std::atomic<unsigned> owners_ = 0;
  std::latch arrived_, dismissed_{1};
  std::vector<std::jthread> threads_;
};

void runRound(unsigned seed, bool crowded) {
  prepareObjects();
  prepareClasses();
  {
    Random random(seed);
    std::latch halfWay(workerCount);
    std::vector<std::jthread> workers;
    workers.reserve(workerCount);
    // It leaves half way, so that later threads inherit its ids and its objects.
    const Crowd crowd(crowded ? ownerIds + 20 : 0);
    for (unsigned index = 0; index < workerCount; ++index)
      workers.emplace_back([&halfWay, worker = Worker{index, random.split()}]() mutable {
        takeSteps(worker, stepsInARound / 2, false);
        halfWay.count_down();
        takeSteps(worker, stepsInARound / 2, false);
      });
    halfWay.wait();
  }
  checkEveryObjectHasDied();
}

bool hasMembarrier() { return syscall(SYS_membarrier, 0, 0, 0) > 0; }

// The runtime asks for membarrier as it starts, so the program has to start again under the filter.
int restartWithoutMembarrier(char **arguments) {
  std::array<sock_filter, 4> code{{
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_membarrier, 0, 1),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | ENOSYS),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
  }};
  const sock_fprog filter{code.size(), code.data()};
  if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0 ||
      prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) != 0) {
    perror("skipped: seccomp");
    return skipped;
  }
  REQUIRE(!hasMembarrier());
  execv("/proc/self/exe", arguments);
  fail(__FILE__, __LINE__, "execv");
}

bool parse(std::string_view text, unsigned &number) {
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc() && end == text.end();
}

} // namespace
} // namespace stress

int main(int count, char **arguments) {
  using namespace stress;
  unsigned seconds = 0, seed = 0;
  const std::string_view mode = count == 4 ? arguments[3] : "";
  if (count < 3 || count > 4 || !parse(arguments[1], seconds) || !parse(arguments[2], seed) ||
      !(mode.empty() || mode == "crowded" || mode == "no-membarrier")) {
    fputs(usage, stderr);
    return 2;
  }
  if (mode == "no-membarrier" && hasMembarrier())
    return restartWithoutMembarrier(arguments);

  void *shared =
      mmap(nullptr, sizeof(Totals), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  REQUIRE(shared != MAP_FAILED);
  totals = new (shared) Totals{};

  const auto end = std::chrono::steady_clock::now() + std::chrono::seconds(seconds);
  unsigned rounds = 0;
  do {
    if (!succeedsInChild([&] { runRound(seed + rounds, mode == "crowded"); })) {
      fprintf(stderr, "round %u, with seed %u, failed\n", rounds + 1, seed + rounds);
      return EXIT_FAILURE;
    }
    ++rounds;
  } while (std::chrono::steady_clock::now() < end);

  printf("%u rounds, %" PRIu64 " steps, %" PRIu64 " deaths, %" PRIu64 " hand-overs (%" PRIu64
         " packed objects taken from their owner)\n",
         rounds, totals->steps.load(), totals->deaths.load(), totals->handOvers.load(),
         totals->takenFromOwner.load());
  // Or the run has not tested what it was meant to.
  REQUIRE((totals->takenFromOwner > 0) == hasOwnerId());
  REQUIRE(hasMembarrier() || !hasOwnerId());
}
