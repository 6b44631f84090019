#include "base/barrier.h"

#include "base/lifetime.h"

#include <ctime>
#include <linux/membarrier.h>
#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace miniobjc {
namespace {

bool membarrier(int command) { return syscall(SYS_membarrier, command, 0, 0) == 0; }

// A process must register first, and under gVisor a forked child must do so again.
bool expedite(int command, int registration) {
  return membarrier(command) || (membarrier(registration) && membarrier(command));
}

// To run on a processor is to preempt whichever thread was there.
bool visitEveryProcessor() {
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) != 0)
    return false;
  const Finally restore([&] { sched_setaffinity(0, sizeof allowed, &allowed); });
  bool hasMoved = false;
  for (int processor = 0; processor < CPU_SETSIZE; ++processor) {
    cpu_set_t only{};
    CPU_SET(processor, &only);
    if (sched_setaffinity(0, sizeof only, &only) == 0)
      hasMoved = true;
    else if (errno != EINVAL)
      return false;
  }
  return hasMoved;
}

} // namespace

void fenceAllThreads() {
  expedite(MEMBARRIER_CMD_PRIVATE_EXPEDITED, MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED);
}

bool canAbortSequences() { return membarrier(MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED_RSEQ); }

bool abortAllSequences() {
  const auto kept = keepingErrno();
  if (expedite(MEMBARRIER_CMD_PRIVATE_EXPEDITED_RSEQ,
               MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED_RSEQ))
    return true;
  // In a sandbox that allows neither, time is all that is left. A sequence that nothing preempts
  // ends within a few instructions. The raw call is no cancellation point.
  timespec grace{0, 20'000'000};
  if (!visitEveryProcessor())
    while (syscall(SYS_clock_nanosleep, CLOCK_REALTIME, 0, &grace, &grace) != 0 && errno == EINTR) {
    }
  return false;
}

} // namespace miniobjc
