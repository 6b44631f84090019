/* Narrow races, held open from inside the user's own methods. test/stress has the rest. */
#include "objects.h"

#include <miniobjc/zone.h>
#include <objc/objc-sync.h>

#include <semaphore.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

static id object, weak;
static sem_t loading, dying;
static atomic_bool freed;

static void *allocate(miniobjc_zone *zone IGNORED, size_t size, size_t alignment) {
  return aligned_alloc(alignment, size);
}

static void note_and_free(miniobjc_zone *zone IGNORED, void *block, size_t size IGNORED) {
  freed = true;
  free(block);
}

static BOOL retain_late(METHOD) {
  sem_post(&loading);
  sem_wait(&dying);
  usleep(50000);
  CHECK(!freed);
  return _objc_rootTryRetain(self);
}

static void announce_and_release(METHOD) {
  CHECK(_objc_rootReleaseWasZero(self));
  sem_post(&dying);
  object_dispose(self);
}

static void load_or_kill(int index) {
  if (index == 0) {
    CHECK(!objc_loadWeakRetained(&weak));
    return;
  }
  sem_wait(&loading);
  objc_storeWeak(&weak, nil);
  objc_release(object);
}

TEST(a_raw_object_outlasts_a_load_from_a_weak_reference_that_has_since_been_overwritten) {
  static miniobjc_zone zone = {"watched", allocate, note_and_free, NULL};
  Class cls = make_class(nsobject(), "Slow");
  ADD_METHOD(cls, "retainWeakReference", retain_late);
  ADD_METHOD(cls, "release", announce_and_release);
  CHECK(sem_init(&loading, 0, 0) == 0 && sem_init(&dying, 0, 0) == 0);
  object = class_createInstanceFromZone(cls, 0, &zone);
  objc_initWeak(&weak, object);
  run_threads(2, load_or_kill);
  CHECK(freed);
}

static void release_object(int index IGNORED) { objc_release(object); }

TEST(the_owner_can_unlock_an_object_that_died_on_another_thread) {
  object = new_mortal();
  objc_sync_enter(object);
  run_threads(1, release_object);
  CHECK_EVENTS("dealloc");
  CHECK_EQUAL(objc_sync_exit(object), OBJC_SYNC_SUCCESS);
}
