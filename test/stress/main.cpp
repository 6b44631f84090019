// Mixes everything the runtime does on more threads than cores, and checks invariants throughout.
//
// The run is a series of short rounds, each in a new process with the next seed, because much
// happens only once in a process: +initialize, the growth of a table, the loading of an image.
#include "stress.h"

#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <chrono>
#include <cinttypes>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <latch>
#include <optional>
#include <thread>
#include <vector>

namespace stress {

Totals *totals;

void fail(const char *file, int line, const char *what) {
  fprintf(stderr, "%s:%d: failed: %s\n", file, line, what);
  _exit(EXIT_FAILURE);
}

namespace {

constexpr const char *usage = R"(usage: stress SECONDS SEED [MODE]
  crowded        Keep more threads alive than there are owner ids.
  no-membarrier  Start under a seccomp filter that refuses membarrier.
  sandboxed      Refuse membarrier after start-up, and in every other round sched_setaffinity too.
  broken         Make membarrier report success and do nothing. The run must then fail.
)";
constexpr std::array<std::string_view, 5> modes{"", "crowded", "no-membarrier", "sandboxed",
                                                "broken"};

constexpr unsigned stepsInARound = 10'000, secondsUntilHung = 120, ownerIds = 253;
constexpr int skipped = 77;

// A process has hung once it makes no progress, however slow the machine is.
void noteProgress() { alarm(secondsUntilHung); }

template <class Body> bool succeedsInChild(Body body) {
  const pid_t child = fork();
  REQUIRE(child >= 0);
  if (child == 0) {
    noteProgress();
    body();
    _exit(EXIT_SUCCESS);
  }
  int status = 0;
  REQUIRE(TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) == child);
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
    if (done % 256 == 0)
      noteProgress();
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

// Makes a system call return at once with this error, in this thread and those that it starts.
bool refuse(unsigned call, unsigned error) {
  std::array<sock_filter, 4> code{{
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call, 0, 1),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | error),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
  }};
  const sock_fprog filter{code.size(), code.data()};
  return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
         prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) == 0;
}

bool hasMembarrier() { return syscall(SYS_membarrier, 0, 0, 0) > 0; }

// Interrupts the workers at random until they have all arrived.
void preemptUntil(std::latch &arrived, std::vector<std::jthread> &workers, Random &random) {
  while (!arrived.try_wait()) {
    pthread_kill(random.among(workers).native_handle(), SIGUSR2);
    usleep(random.below(400));
  }
}

void runRound(unsigned seed, std::string_view mode) {
  prepareObjects();
  prepareClasses();
  const auto enterSandbox = [seed] {
    REQUIRE(refuse(SYS_membarrier, EPERM) && (seed % 2 || refuse(SYS_sched_setaffinity, EPERM)));
  };
  // Alone, so that an owner and its visitor really run at the same time. A process meets a refusal
  // only once, because it then stops giving objects an owner.
  Worker alone{0, Random(seed)};
  for (unsigned done = 0; done < (mode == "sandboxed" ? 10 : 200); ++done, noteProgress())
    if (mode != "sandboxed") {
      takeObjectsFromTheirOwner(alone);
    } else {
      alone.random = Random(seed * 10 + done);
      REQUIRE(succeedsInChild([&] { enterSandbox(), takeObjectsFromTheirOwner(alone); }));
    }
  if (mode == "sandboxed")
    enterSandbox();

  signal(SIGUSR2, [](int) { sched_yield(); });
  {
    Random random(seed);
    std::latch halfWay(workerCount), finished(workerCount);
    std::vector<std::jthread> workers;
    workers.reserve(workerCount);
    // It leaves half way, so that later threads inherit its ids and its objects.
    std::optional<Crowd> crowd(std::in_place, mode == "crowded" ? ownerIds + 20 : 0);
    for (unsigned index = 0; index < workerCount; ++index)
      workers.emplace_back([&, worker = Worker{index, random.split()}]() mutable {
        takeSteps(worker, stepsInARound / 2, false);
        halfWay.count_down();
        takeSteps(worker, stepsInARound / 2, false);
        finished.count_down();
      });
    preemptUntil(halfWay, workers, random);
    crowd.reset();
    preemptUntil(finished, workers, random);
  }
  checkEveryObjectHasDied();
}

long secondsOfChildren() {
  rusage used{};
  getrusage(RUSAGE_CHILDREN, &used);
  return used.ru_utime.tv_sec + used.ru_stime.tv_sec;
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
      std::ranges::find(modes, mode) == modes.end()) {
    fputs(usage, stderr);
    return 2;
  }
  const bool filters = !mode.empty() && mode != "crowded";
  if (filters && prctl(PR_GET_SECCOMP) < 0) {
    perror("skipped: seccomp");
    return skipped;
  }
  // The runtime asks for membarrier as it starts, so the program starts again under the filter.
  if (mode == "no-membarrier" && hasMembarrier())
    REQUIRE(refuse(SYS_membarrier, ENOSYS) && execv("/proc/self/exe", arguments) == 0);
  if (mode == "broken") {
    if (!hasOwnerId() || std::thread::hardware_concurrency() < 2) {
      puts("skipped: it takes owned counting and two processors");
      return skipped;
    }
    REQUIRE(refuse(SYS_membarrier, 0));
  }

  void *shared =
      mmap(nullptr, sizeof(Totals), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  REQUIRE(shared != MAP_FAILED);
  totals = new (shared) Totals{};

  const auto end = std::chrono::steady_clock::now() + std::chrono::seconds(seconds);
  unsigned rounds = 0;
  do {
    if (!succeedsInChild([&] { runRound(seed + rounds, mode); })) {
      fprintf(stderr, "round %u, with seed %u, failed\n", rounds + 1, seed + rounds);
      return EXIT_FAILURE;
    }
    ++rounds;
  } while (std::chrono::steady_clock::now() < end);

  printf("%u rounds, %" PRIu64 " steps, %" PRIu64 " deaths, %" PRIu64 " hand-overs (%" PRIu64
         " packed objects taken from their owner, %" PRIu64 " owners parked)\n",
         rounds, totals->steps.load(), totals->deaths.load(), totals->handOvers.load(),
         totals->takenFromOwner.load(), totals->parkings.load());
  if (mode == "broken" && secondsOfChildren() < long{seconds} * 5 / 4) {
    puts("skipped: the machine was too busy to run two threads at once");
    return skipped;
  }
  // Or the run has not tested what it was meant to.
  REQUIRE((totals->takenFromOwner > 0) == hasOwnerId());
  REQUIRE(totals->parkings > 0);
  REQUIRE(mode != "no-membarrier" || !hasOwnerId());
}
