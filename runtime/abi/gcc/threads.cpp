// <objc/thr.h>.
#include "base/thread.h"
#include "dispatch/send.h"

#include <objc/thr.h>

#include <sched.h>

constinit int __objc_thread_exit_status = 0;

namespace miniobjc::gcc {
namespace {

constexpr int failure = -1;

constinit std::atomic<objc_thread_callback> firstThreadCallback = nullptr;
constinit std::atomic<bool> hasThreads = false;
MINIOBJC_GLOBAL PerThread<void *> threadData;

struct Errand {
  SEL selector;
  id object, argument;
};

void *runErrand(void *address) {
  const Errand errand = *Unique<Errand>(static_cast<Errand *>(address));
  if (!hasThreads.exchange(true))
    if (objc_thread_callback callback = firstThreadCallback)
      callback();
  send<void>(errand.object, errand.selector, errand.argument);
  return &__objc_thread_exit_status;
}

struct Mutex : objc_mutex {
  pthread_mutex_t native = PTHREAD_MUTEX_INITIALIZER;

  static Mutex &of(objc_mutex_t mutex) { return *static_cast<Mutex *>(mutex); }

  // Any thread may read the owner, but only the owner can find itself there.
  bool isMine() const { return __atomic_load_n(&owner, __ATOMIC_RELAXED) == objc_thread_id(); }
  int setDepth(int held) {
    __atomic_store_n(&owner, held ? objc_thread_id() : nullptr, __ATOMIC_RELAXED);
    depth = held;
    return held;
  }
  int enter(int (*lock)(pthread_mutex_t *)) {
    return isMine() || lock(&native) == 0 ? setDepth(depth + 1) : failure;
  }
};

struct Condition : objc_condition {
  pthread_cond_t native = PTHREAD_COND_INITIALIZER;
};

pthread_cond_t *nativeOf(objc_condition_t condition) {
  return &static_cast<Condition *>(condition)->native;
}

template <class Wrapper> Wrapper *makeWrapper() {
  Wrapper *wrapper = make<Wrapper>();
  wrapper->backend = &wrapper->native;
  return wrapper;
}

} // namespace
} // namespace miniobjc::gcc

using namespace miniobjc;
using namespace miniobjc::gcc;

objc_thread_t objc_thread_detach(SEL selector, id object, id argument) {
  if (!selector)
    return nullptr;
  Errand *errand = make<Errand>(selector, object, argument);
  pthread_t thread{};
  if (pthread_create(&thread, nullptr, runErrand, errand) != 0) {
    Destroy()(errand);
    return nullptr;
  }
  pthread_detach(thread);
  return reinterpret_cast<objc_thread_t>(thread);
}

objc_thread_t objc_thread_id() { return reinterpret_cast<objc_thread_t>(pthread_self()); }

void objc_thread_yield() { sched_yield(); }

int objc_thread_exit() { pthread_exit(&__objc_thread_exit_status); }

int objc_thread_set_data(void *value) {
  *threadData = value;
  return 0;
}

void *objc_thread_get_data() { return *threadData; }

int objc_thread_set_priority(int priority) {
  int policy = 0;
  sched_param parameters{};
  if (pthread_getschedparam(pthread_self(), &policy, &parameters) != 0)
    return failure;
  priority = std::clamp(priority, sched_get_priority_min(policy), sched_get_priority_max(policy));
  return pthread_setschedprio(pthread_self(), priority) == 0 ? 0 : failure;
}

int objc_thread_get_priority() {
  int policy = 0;
  sched_param parameters{};
  return pthread_getschedparam(pthread_self(), &policy, &parameters) == 0
             ? parameters.sched_priority
             : failure;
}

objc_thread_callback objc_set_thread_callback(objc_thread_callback callback) {
  return firstThreadCallback.exchange(callback);
}

void objc_thread_add() { hasThreads = true; }

void objc_thread_remove() {}

int __objc_init_thread_system() { return 0; }

objc_mutex_t objc_mutex_allocate() { return makeWrapper<Mutex>(); }

int objc_mutex_lock(objc_mutex_t mutex) {
  return mutex ? Mutex::of(mutex).enter(pthread_mutex_lock) : failure;
}

int objc_mutex_trylock(objc_mutex_t mutex) {
  return mutex ? Mutex::of(mutex).enter(pthread_mutex_trylock) : failure;
}

int objc_mutex_unlock(objc_mutex_t mutex) {
  if (!mutex || !Mutex::of(mutex).isMine())
    return failure;
  const int depth = Mutex::of(mutex).setDepth(mutex->depth - 1);
  if (depth == 0)
    pthread_mutex_unlock(&Mutex::of(mutex).native);
  return depth;
}

int objc_mutex_deallocate(objc_mutex_t mutex) {
  const int depth = objc_mutex_lock(mutex);
  if (depth != failure) {
    const Unique<Mutex> owned(&Mutex::of(mutex));
    pthread_mutex_unlock(&owned->native);
    pthread_mutex_destroy(&owned->native);
  }
  return depth;
}

objc_condition_t objc_condition_allocate() { return makeWrapper<Condition>(); }

int objc_condition_wait(objc_condition_t condition, objc_mutex_t mutex) {
  if (!condition || !mutex || !Mutex::of(mutex).isMine() || mutex->depth != 1)
    return failure;
  Mutex::of(mutex).setDepth(0);
  // A cancelled wait gets the mutex back too.
  const Finally own([mutex] { Mutex::of(mutex).setDepth(1); });
  return pthread_cond_wait(nativeOf(condition), &Mutex::of(mutex).native) == 0 ? 0 : failure;
}

int objc_condition_signal(objc_condition_t condition) {
  return condition ? pthread_cond_signal(nativeOf(condition)) : failure;
}

int objc_condition_broadcast(objc_condition_t condition) {
  return condition ? pthread_cond_broadcast(nativeOf(condition)) : failure;
}

int objc_condition_deallocate(objc_condition_t condition) {
  if (objc_condition_broadcast(condition) != 0)
    return failure;
  pthread_cond_destroy(nativeOf(condition));
  Destroy()(static_cast<Condition *>(condition));
  return 0;
}
