// The sanitizers and Valgrind, which may watch a program although the runtime was built without
// them.
#pragma once

#include <atomic>
#include <cstdlib>

extern "C" {
[[gnu::weak, gnu::visibility("default")]] void __asan_load8(const void *address);
[[gnu::weak, gnu::visibility("default")]] void __tsan_acquire(void *address);
[[gnu::weak, gnu::visibility("default")]] void __tsan_release(void *address);
[[gnu::weak, gnu::visibility("default")]] void AnnotateIgnoreWritesBegin(const char *, int);
[[gnu::weak, gnu::visibility("default")]] void AnnotateIgnoreWritesEnd(const char *, int);
}

namespace miniobjc {

// Whether a checker is present that sees only memory from malloc.
bool memoryCheckerPresent();

// If one is, runs a lambda at exit, once however often it is passed. A destructor would come after
// the leak check of a shared libasan.
template <class Lambda> void beforeLeakCheck(Lambda lambda) {
  static constinit std::atomic<bool> passed = false;
  if (!passed.load(std::memory_order_relaxed) && !passed.exchange(true) && memoryCheckerPresent())
    atexit(lambda);
}

// AddressSanitizer moves local variables to a stack of its own.
bool isOnSanitizersStack(void *address);

inline bool addressSanitizerPresent() { return __asan_load8 != nullptr; }
inline bool threadSanitizerPresent() { return __tsan_acquire != nullptr; }

// Tell ThreadSanitizer of an ordering that it cannot see in uninstrumented code.
inline void noteAcquire(const void *address) {
  if (__tsan_acquire) [[unlikely]]
    __tsan_acquire(const_cast<void *>(address));
}
inline void noteRelease(const void *address) {
  if (__tsan_release) [[unlikely]]
    __tsan_release(const_cast<void *>(address));
}

// Hides this thread's accesses from ThreadSanitizer while it lives. It is for writes that other
// threads reach by a path too hot for noteAcquire.
class UncheckedWrites {
public:
  UncheckedWrites() {
    if (threadSanitizerPresent()) [[unlikely]]
      AnnotateIgnoreWritesBegin(__FILE__, __LINE__);
  }
  UncheckedWrites(const UncheckedWrites &) = delete;
  UncheckedWrites &operator=(const UncheckedWrites &) = delete;
  ~UncheckedWrites() {
    if (threadSanitizerPresent()) [[unlikely]]
      AnnotateIgnoreWritesEnd(__FILE__, __LINE__);
  }
};

} // namespace miniobjc
