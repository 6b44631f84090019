#include "base/lock.h"

#include "base/thread.h"

#include <pthread.h>
#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace miniobjc {
namespace {

constinit std::array<Lock *, static_cast<size_t>(Rank::Leaf) + 1> newestOfRank{};

void relax() {
#ifdef __x86_64__
  __builtin_ia32_pause();
#elif defined(__aarch64__)
  asm volatile("isb");
#else
#error "this architecture needs code here"
#endif
}

} // namespace

void Backoff::afterCollision() {
  for (int pauses = 0; pauses < 64; ++pauses)
    relax();
}

void Backoff::wait() {
  if (++attempts_ < 32) {
    relax();
  } else if (attempts_ < 64) {
    sched_yield();
  } else {
    // Sleeping lets a holder of lower priority run. nanosleep() itself could cancel the thread.
    const timespec nap{0, 50'000};
    syscall(SYS_nanosleep, &nap, nullptr);
  }
}

Lock::Lock(Rank rank)
    : rank_(rank), older_(std::exchange(newestOfRank[static_cast<size_t>(rank)], this)) {}

void Lock::acquireContended() {
  Backoff backoff;
  while (held_.load(std::memory_order_relaxed) || held_.exchange(true, std::memory_order_acquire))
    backoff.wait();
}

void Lock::protectAcrossFork() {
  static constexpr auto forEachLock = [](void (Lock::*action)()) {
    for (Lock *newest : newestOfRank)
      for (Lock *lock = newest; lock; lock = lock->older_)
        (lock->*action)();
  };
  const auto releaseAll = [] { forEachLock(&Lock::release); };
  pthread_atfork([] { forEachLock(&Lock::acquire); }, releaseAll, releaseAll);
}

#ifndef NDEBUG
void Lock::checkOrder(bool taking) const {
  static MINIOBJC_THREAD_LOCAL unsigned heldRanks = 0;
  const unsigned bit = 1U << static_cast<unsigned>(rank_);
  if (taking && heldRanks >= bit)
    fatal("lock order violated: taking rank %d while holding %#x", static_cast<int>(rank_),
          heldRanks);
  heldRanks ^= bit;
}
#endif

} // namespace miniobjc
