// Retaining an object that was found under a lock. A custom -retain is user code, so it must run
// after the lock is released. A pin keeps the object's memory valid until then.
#pragma once

#include "object/counting.h"

namespace miniobjc {

class Pin {
public:
  // Call this under the lock that keeps the object alive.
  explicit Pin(id object);
  Pin(const Pin &) = delete;
  Pin &operator=(const Pin &) = delete;
  ~Pin() noexcept(false); // It may run -dealloc.

  static bool existsAnywhere() { return anywhere_.load(std::memory_order_acquire); }

  // Drops a reference that was kept under such a lock. If the object is pinned, it is about to be
  // retained, and the pin's holder drops this one afterwards.
  static void releaseWhenUnpinned(id object) {
    if (!existsAnywhere() || !handOver(object)) [[likely]]
      release(object);
  }

  // For an object that is dying, and can no longer be found.
  static void waitForOtherThreads(id object);

  static void protectAcrossFork();

private:
  static bool handOver(id object);
  template <class Test> static Pin **find(Pin *&list, Test test);

  static inline std::atomic<size_t> anywhere_ = 0;

  id object_;
  pthread_t thread_ = pthread_self();
  size_t owedReleases_ = 0;
  Pin *next_;
};

// Retains an object that is kept alive by a reference that `held` guards, and releases that lock.
inline id retainAndUnlock(id object, std::unique_lock<Lock> &held) {
  if (!retainQuickly(object)) {
    if (!classOf(object)->has(ClassFlag::DefaultCounting)) {
      const Pin pin(object);
      held.unlock();
      return retainSlowly(object);
    }
    addReference(object);
  }
  held.unlock();
  return object;
}

} // namespace miniobjc
