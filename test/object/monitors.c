// <objc/objc-sync.h>, for every kind of object, and the runtime's locks across fork.
#define _GNU_SOURCE
#include "objects.h"

#include <miniobjc/zone.h>
#include <objc/objc-sync.h>

#include <malloc.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/resource.h>
#include <unistd.h>

static id lock;
static long counter;

static void for_each_kind_of_lock(void (*check)(void)) {
  id locks[] = {objc_alloc(nsobject()),
                class_createInstanceFromZone(nsobject(), 0, miniobjc_zone_system()), (id)nsobject(),
                (id)0x29};
  for (int index = 0; index < 4; ++index) {
    lock = locks[index];
    check();
    objc_release(lock);
  }
}

TEST(nil_is_no_lock) {
  CHECK(objc_sync_enter(nil) == OBJC_SYNC_SUCCESS && objc_sync_exit(nil) == OBJC_SYNC_SUCCESS);
  CHECK_EQUAL(objc_sync_exit(nil), OBJC_SYNC_SUCCESS);
}

static void fail_to_exit(void) {
  CHECK_EQUAL(objc_sync_exit(lock), OBJC_SYNC_NOT_OWNING_THREAD_ERROR);
}

static void enter_and_log(void) {
  objc_sync_enter(lock);
  log_event("entered");
  objc_sync_exit(lock);
}

static void check_recursion(void) {
  fail_to_exit();
  for (int depth = 0; depth < 200; ++depth)
    CHECK_EQUAL(objc_sync_enter(lock), OBJC_SYNC_SUCCESS);
  join_thread(start_thread(fail_to_exit));
  const pthread_t waiter = start_thread(enter_and_log);
  for (int depth = 1; depth < 200; ++depth)
    CHECK_EQUAL(objc_sync_exit(lock), OBJC_SYNC_SUCCESS);
  let_others_run();
  CHECK_EVENTS("");
  CHECK_EQUAL(objc_sync_exit(lock), OBJC_SYNC_SUCCESS);
  join_thread(waiter);
  CHECK_EVENTS("entered");
  fail_to_exit();
}

TEST(a_lock_is_held_until_its_holder_has_undone_every_entry) {
  for_each_kind_of_lock(check_recursion);
}

static void count_under_lock(int thread IGNORED) {
  for (int round = 0; round < 5000; ++round) {
    objc_sync_enter(objc_retain(lock));
    ++counter;
    objc_sync_exit(lock);
    objc_release(lock);
  }
}
static void count_on_three_threads(void) { run_threads(3, count_under_lock); }

static void check_exclusion(void) {
  counter = 0;
  const pthread_t others = start_thread(count_on_three_threads);
  count_under_lock(0);
  join_thread(others);
  CHECK_EQUAL(counter, 20000);
}

TEST(threads_exclude_each_other) { for_each_kind_of_lock(check_exclusion); }

static id awaited;
static atomic_long sleeps_of_waiter = -1;

static void *count_sleeps_while_waiting(void *unused) {
  struct rusage before, after;
  getrusage(RUSAGE_THREAD, &before);
  sleeps_of_waiter = 0;
  CHECK(objc_sync_enter(awaited) == 0 && objc_sync_exit(awaited) == 0);
  getrusage(RUSAGE_THREAD, &after);
  sleeps_of_waiter = after.ru_nvcsw - before.ru_nvcsw;
  return unused;
}

TEST(leaving_a_lock_does_not_wake_those_who_wait_for_its_neighbour) {
  static _Alignas(64) struct objc_object neighbours[4];
  awaited = objc_constructInstance(nsobject(), &neighbours[0]);
  id other = objc_constructInstance(nsobject(), &neighbours[2]);
  pthread_t waiter;
  objc_sync_enter(awaited);
  CHECK(pthread_create(&waiter, NULL, count_sleeps_while_waiting, NULL) == 0);
  for (int turns = 0; turns < 300; turns += sleeps_of_waiter == 0) {
    CHECK(objc_sync_enter(other) == 0 && objc_sync_exit(other) == 0);
    usleep(100);
  }
  objc_sync_exit(awaited);
  pthread_join(waiter, NULL);
  CHECK(sleeps_of_waiter < 30);
}

static void fail_to_try(void) { CHECK(!objc_sync_try_enter(lock)); }

static void check_trying(void) {
  CHECK(objc_sync_try_enter(lock) && objc_sync_try_enter(lock));
  for (int depth = 0; depth < 2; ++depth) {
    join_thread(start_thread(fail_to_try));
    CHECK_EQUAL(objc_sync_exit(lock), OBJC_SYNC_SUCCESS);
  }
  fail_to_exit();
}

TEST(trying_takes_a_lock_unless_another_thread_holds_it) {
  CHECK(objc_sync_try_enter(nil));
  for_each_kind_of_lock(check_trying);
}

TEST(any_address_is_a_lock_and_its_memory_is_left_alone) {
  static const uintptr_t constant = 1;
  uintptr_t ones = UINTPTR_MAX;
  id holder = class_createInstance(nsobject(), 16);
  uintptr_t *ivar = (uintptr_t *)holder + 2;
  *ivar = 7;
  const void *addresses[] = {(void *)8, (void *)4096, &constant, &ones, ivar};
  for (int index = 0; index < 5; ++index) {
    lock = (id)addresses[index];
    CHECK_EQUAL(objc_sync_enter(lock), OBJC_SYNC_SUCCESS);
    CHECK(ones == UINTPTR_MAX && *ivar == 7);
    CHECK_EQUAL(objc_sync_exit(lock), OBJC_SYNC_SUCCESS);
    check_trying();
  }
  objc_release(holder);
}

TEST(an_address_with_no_memory_is_a_lock) {
  if (miniobjc_zone_default() == miniobjc_zone_system())
    SKIP("malloc cannot say which addresses are its own");
  lock = (id)0x123456789000;
  CHECK(objc_sync_enter(lock) == OBJC_SYNC_SUCCESS && objc_sync_exit(lock) == OBJC_SYNC_SUCCESS);
}

TEST(locks_can_be_left_in_any_order) {
  id other = objc_alloc(nsobject());
  lock = objc_alloc(nsobject());
  objc_sync_enter(lock);
  objc_sync_enter(other);
  CHECK_EQUAL(objc_sync_exit(lock), OBJC_SYNC_SUCCESS);
  join_thread(start_thread(enter_and_log));
  CHECK_EQUAL(objc_sync_exit(other), OBJC_SYNC_SUCCESS);
  objc_release(other);
}

TEST(an_object_can_die_while_it_is_locked) {
  id object = new_mortal();
  objc_sync_enter(object);
  objc_release(object);
  CHECK_EVENTS("dealloc");
  lock = new_mortal();
  CHECK_EQUAL(objc_sync_exit(object), OBJC_SYNC_SUCCESS);
  join_thread(start_thread(enter_and_log));
  CHECK_EVENTS("entered");
}

TEST(a_free_lock_takes_no_memory) {
  enum { count = 20000 };
  static id objects[count];
  for (int index = 0; index < count; ++index)
    objects[index] =
        class_createInstanceFromZone(nsobject(), 0, index % 2 ? miniobjc_zone_system() : NULL);
  const struct mallinfo2 before = mallinfo2();
  for (int index = 0; index < count; ++index)
    CHECK(objc_sync_enter(objects[index]) == 0 && objc_sync_exit(objects[index]) == 0);
  const struct mallinfo2 after = mallinfo2();
  CHECK(after.uordblks + after.hblkhd < before.uordblks + before.hblkhd + count);
  for (int index = 0; index < count; ++index)
    objc_release(objects[index]);
}

static int finished;

static void take_every_kind_of_runtime_lock(void) {
  id weak;
  objc_initWeak(&weak, lock);
  objc_release(objc_loadWeakRetained(&weak));
  objc_destroyWeak(&weak);
  objc_setAssociatedObject(lock, &lock, lock, OBJC_ASSOCIATION_ASSIGN);
  for (int index = 0; index < 80; ++index)
    index < 40 ? (void)objc_retain(lock) : objc_release(lock);
  long copy;
  objc_copyStruct(&copy, &counter, sizeof copy, YES, NO);
  CHECK(sel_isMapped(NAMED("init")) && class_getInstanceMethod(nsobject(), NAMED("init")));
}

static void keep_taking_locks(void) {
  do {
    take_every_kind_of_runtime_lock();
    reach_stage(1);
  } while (!CURRENT(finished));
}

TEST(a_child_can_use_the_locks_that_another_thread_held_at_the_fork) {
  lock = objc_alloc(nsobject());
  const pthread_t thread = start_thread(keep_taking_locks);
  await_stage(1);
  for (int round = 0; round < 15; ++round)
    CHECK_WARNS("", take_every_kind_of_runtime_lock());
  COUNT_ONE(finished);
  join_thread(thread);
}
