#include "base/lock.h"

#include "base/thread.h"

#include <chrono>
#include <dlfcn.h>
#include <pthread.h>
#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

// glibc's recursive lock on its list of streams. fork() takes it after the last fork handler.
extern "C" [[gnu::visibility("default")]] void _IO_list_lock();
extern "C" [[gnu::visibility("default")]] void _IO_list_unlock();

namespace miniobjc {
namespace {

using Clock = std::chrono::steady_clock;
constinit std::atomic<Clock::time_point> loansBegin{};

// Another allocator may lock itself in a fork handler, and so wait for a borrower that waits for
// memory. Beside one, a lock is lent only once the fork is evidently stuck.
Clock::duration delayOfLoans() {
  dl_find_object allocator{}, library{};
  _dl_find_object(reinterpret_cast<void *>(malloc), &allocator);
  _dl_find_object(reinterpret_cast<void *>(_IO_list_lock), &library);
  return std::chrono::milliseconds(allocator.dlfo_link_map == library.dlfo_link_map ? 0 : 500);
}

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

bool Lock::tryAcquire() {
  return !held_.load(std::memory_order_relaxed) && !held_.exchange(true, std::memory_order_acquire);
}

void Lock::acquireContended() {
  for (Backoff backoff; !tryAcquire() && !borrowFromFork();)
    backoff.wait();
}

// The program's own fork handlers may run after ours, and wait for a thread that needs the runtime.
// Such a thread borrows the locks. The fork cannot happen meanwhile, so the child finds every table
// whole.
bool Lock::borrowFromFork() {
  if (!heldByFork_ || Clock::now() < loansBegin.load())
    return false;
  _IO_list_lock();
  if (heldByFork_)
    return true;
  endLoan();
  return false;
}

void Lock::endLoan() { _IO_list_unlock(); }

void Lock::protectAcrossFork() {
  static constexpr auto forEachLock = [](auto action) {
    for (Lock *newest : newestOfRank)
      for (Lock *lock = newest; lock; lock = lock->older_)
        action(*lock);
  };
  const auto takeAll = [] {
    // Its holder may be waiting for a stream, whose holder may need the runtime.
    _IO_list_lock();
    _IO_list_unlock();
    forEachLock([](Lock &lock) {
      for (Backoff backoff; !lock.tryAcquire();)
        backoff.wait();
      noteAcquire(&lock);
    });
    loansBegin = Clock::now() + delayOfLoans();
    heldByFork_ = true;
  };
  const auto releaseAll = [] {
    _IO_list_lock();
    heldByFork_ = false;
    _IO_list_unlock();
    forEachLock([](Lock &lock) { lock.release(); });
  };
  pthread_atfork(takeAll, releaseAll, releaseAll);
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
