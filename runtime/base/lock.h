// The runtime's locks, and the order in which they are taken.
#pragma once

#include "base/checkers.h"
#include "base/containers.h"
#include "base/lifetime.h"

#include <array>
#include <atomic>
#include <mutex>

namespace miniobjc {

// A thread may take a lock only if every lock it holds stands earlier in this list. Only LockPair
// holds two of one rank. Debug builds check this. User code runs under none of these locks.
enum class Rank : uint8_t {
  Classes,
  Selectors,
  Properties,
  Associations,
  WeakReferences,
  SideCounts,
  Leaf, // nothing is taken under these
};

// Waits for something that is about to happen: spins, then yields, then sleeps. It is not a
// cancellation point.
class Backoff {
public:
  void wait();
  // After losing a race for a cache line. Trying again at once would take it from the winner, and
  // each would spend its time fetching it back.
  static void afterCollision();

private:
  unsigned attempts_ = 0;
};

// A lock for short sections. Unlocking is a plain store, so a use costs one atomic operation where
// a futex mutex costs two. Every Lock is a global, and fork() takes them all.
class Lock {
public:
  explicit Lock(Rank rank);
  Lock(const Lock &) = delete;
  Lock &operator=(const Lock &) = delete;

  void lock() {
    checkOrder(true);
    acquire();
  }
  void unlock() {
    release();
    checkOrder(false);
  }

  static void protectAcrossFork();

private:
  friend class LockPair;

  void acquire() {
    if (held_.exchange(true, std::memory_order_acquire)) [[unlikely]]
      acquireContended();
    noteAcquire(this);
  }
  void release() {
    noteRelease(this);
    if (heldByFork_.load(std::memory_order_relaxed)) [[unlikely]]
      return endLoan();
    held_.store(false, std::memory_order_release);
  }
  bool tryAcquire();
  void acquireContended();
  static bool borrowFromFork();
  static void endLoan();
#ifdef NDEBUG
  void checkOrder(bool) const {}
#else
  void checkOrder(bool taking) const;
#endif

  [[gnu::visibility("hidden")]] static inline std::atomic<bool> heldByFork_ = false; // all of them
  std::atomic<bool> held_ = false;
  Rank rank_;
  Lock *older_;
};

using Guard = std::lock_guard<Lock>;

// Holds two stripes of one table, which may be the same stripe. The higher address is taken first,
// as fork() does.
class LockPair {
public:
  LockPair(Lock &one, Lock &other)
      : first_(std::max(&one, &other)), second_(std::min(&one, &other)) {
    first_->lock();
    if (second_ != first_)
      second_->acquire();
  }
  LockPair(const LockPair &) = delete;
  LockPair &operator=(const LockPair &) = delete;
  ~LockPair() {
    if (second_ != first_)
      second_->release();
    first_->unlock();
  }

private:
  Lock *first_, *second_;
};

// Many copies of `Contents`, each with a lock, chosen by address.
template <class Contents, Rank rank> class Striped {
public:
  struct alignas(64) Stripe : Contents {
    Lock lock{rank};
  };

  // Neighbouring objects share a stripe. Allocators keep each thread's objects together, so threads
  // that work on their own objects seldom meet.
  Stripe &operator[](const void *address) {
    return stripes_[(reinterpret_cast<uintptr_t>(address) >> 10) * 0x9e3779b97f4a7c15 >> 58];
  }
  auto begin() { return stripes_.begin(); }
  auto end() { return stripes_.end(); }

private:
  std::array<Stripe, 64> stripes_;
};

struct Nothing {};

} // namespace miniobjc
