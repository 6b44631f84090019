// Per-thread state.
#pragma once

#include "base/memory.h"

#include <pthread.h>

// Initial-exec storage is one instruction away, but a library loaded by dlopen gets little of it:
// all such variables together may take 96 bytes. What no fast path needs is PerThread.
#define MINIOBJC_THREAD_LOCAL __attribute__((tls_model("initial-exec"))) __thread

namespace miniobjc {

// Runs an action as a thread exits, once for each time the thread has armed it. Unlike a
// thread_local destructor, it can be armed again by the destructors that run after it.
class ThreadExitHook {
public:
  explicit ThreadExitHook(void (*action)(void *)) {
    if (pthread_key_create(&key_, action) != 0)
      fatal("the process has no thread-specific key left");
  }

  void arm() { arm(this); }
  // The action gets `value`.
  void arm(void *value) {
    if (pthread_setspecific(key_, value) != 0)
      fatal("out of memory for a thread's records");
  }
  void *value() const { return pthread_getspecific(key_); }

private:
  pthread_key_t key_{};
};

// A value for each thread, from its first use until the thread exits.
template <class T> class PerThread {
public:
  T &operator*() {
    void *value = hook_.value();
    if (!value)
      hook_.arm(value = make<T>());
    return *static_cast<T *>(value);
  }

private:
  ThreadExitHook hook_{[](void *value) { Destroy()(static_cast<T *>(value)); }};
};

} // namespace miniobjc
