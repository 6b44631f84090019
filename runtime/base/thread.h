// Per-thread state.
#pragma once

#include "base/fatal.h"

#include <pthread.h>

// Initial-exec storage is one instruction away, but a library loaded by dlopen gets little of it:
// keep all such variables together under 128 bytes.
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

  void arm() {
    if (pthread_setspecific(key_, this) != 0)
      fatal("out of memory for a thread's records");
  }

private:
  pthread_key_t key_{};
};

} // namespace miniobjc
