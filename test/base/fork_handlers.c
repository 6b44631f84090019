/* Fork handlers that were registered before the runtime's run while it holds its locks. */
#include "objects.h"

#include <pthread.h>
#include <stdatomic.h>
#include <sys/wait.h>
#include <unistd.h>

static void (*before_fork)(void), (*after_fork)(void);
static void run_before(void) { before_fork ? before_fork() : (void)0; }
static void run_after(void) { after_fork ? after_fork() : (void)0; }

static void register_handlers(void) { pthread_atfork(run_before, run_after, run_after); }
__attribute__((used, section(".preinit_array"))) static void (*first)(void) = register_handlers;

static id shared;

__attribute__((weak)) size_t __sanitizer_get_current_allocated_bytes(void);

static void prepare(void) {
  if (__sanitizer_get_current_allocated_bytes)
    SKIP("a sanitizer locks its own tables in a fork handler");
  shared = objc_alloc(nsobject());
}

static void use_the_tables(void) {
  id weak = nil;
  objc_initWeak(&weak, shared);
  objc_setAssociatedObject(shared, &weak, shared, OBJC_ASSOCIATION_ASSIGN);
  CHECK(objc_getAssociatedObject(shared, &weak) == shared);
  objc_setAssociatedObject(shared, &weak, nil, OBJC_ASSOCIATION_ASSIGN);
  objc_destroyWeak(&weak);
  CHECK(class_getInstanceMethod(nsobject(), NAMED("init")));
}

static void fork_and_use_the_tables(void) {
  const pid_t child = fork();
  if (child == 0) {
    use_the_tables();
    _exit(0);
  }
  int status = -1;
  CHECK(waitpid(child, &status, 0) == child && status == 0);
}

TEST(a_handler_can_use_the_runtime) {
  prepare();
  before_fork = after_fork = use_the_tables;
  fork_and_use_the_tables();
}

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static atomic_int forks_begun, forks_ended, times_locked;
enum { fork_count = 4 };

static void lock_for_fork(void) {
  ++forks_begun;
  pthread_mutex_lock(&mutex);
}
static void unlock(void) { pthread_mutex_unlock(&mutex); }

static void take_part(int role) {
  for (int turn = 0; role < 2 && turn < fork_count; ++turn)
    if (role == 0) {
      while (times_locked <= turn)
        usleep(100);
      fork_and_use_the_tables();
      ++forks_ended;
    } else {
      pthread_mutex_lock(&mutex);
      for (++times_locked; forks_begun <= turn;)
        usleep(100);
      use_the_tables();
      unlock();
      while (forks_ended <= turn)
        usleep(100);
    }
  while (forks_ended < fork_count)
    use_the_tables();
}

TEST(a_handler_can_wait_for_a_thread_that_needs_the_runtime) {
  prepare();
  before_fork = lock_for_fork;
  after_fork = unlock;
  run_threads(3, take_part);
}
