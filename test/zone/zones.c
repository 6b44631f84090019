// The built-in zones, arenas and users' own zones.
#include "objects.h"

#include <miniobjc/zone.h>

#include <stdlib.h>
#include <string.h>

static struct {
  void *block;
  size_t size, alignment;
  int live;
} ledger;

static void *allocate_dirty(miniobjc_zone *zone, size_t size, size_t alignment) {
  CHECK(zone->context == &ledger && posix_memalign(&ledger.block, alignment, size) == 0);
  ledger.size = size;
  ledger.alignment = alignment;
  ++ledger.live;
  return memset(ledger.block, 0xa5, size);
}

static void take_back(miniobjc_zone *zone, void *block, size_t size) {
  CHECK(zone->context == &ledger && block == ledger.block && size == ledger.size);
  --ledger.live;
  free(block);
}

static void *refuse(miniobjc_zone *zone IGNORED, size_t size IGNORED, size_t alignment IGNORED) {
  return NULL;
}

static miniobjc_zone own_zone = {"own", allocate_dirty, take_back, &ledger};

TEST(the_built_in_zones_have_names) {
  CHECK_TEXT(miniobjc_zone_system()->name, "system");
  if (miniobjc_zone_mimalloc())
    CHECK_TEXT(miniobjc_zone_mimalloc()->name, "mimalloc");
}

TEST(a_users_zone_gives_the_memory_and_the_runtime_zeroes_it) {
  id object = class_createInstanceFromZone(mortal_class(), 40, &own_zone);
  const char *end = (char *)ledger.block + ledger.size;
  CHECK(ledger.live == 1 && ledger.alignment == 16);
  CHECK((void *)object >= ledger.block && (char *)object + 48 == end);
  CHECK(memcmp(object + 1, (char[40]){0}, 40) == 0);
  CHECK(miniobjc_object_zone(object) == &own_zone && SEND(void *, object, "zone") == &own_zone);
  CHECK_EQUAL(miniobjc_allocated_size(object), 48);
  objc_release(object);
  CHECK_EVENTS("dealloc");
  CHECK_EQUAL(ledger.live, 0);
}

TEST(a_zone_that_has_no_memory_fails_the_allocation) {
  own_zone.allocate = refuse;
  CHECK(!class_createInstanceFromZone(nsobject(), 0, &own_zone));
}

TEST(an_object_returns_to_its_zone_after_changing_class) {
  id object = class_createInstanceFromZone(nsobject(), 0, &own_zone);
  object_setClass(object, mortal_class());
  objc_release(object);
  CHECK_EVENTS("dealloc");
  CHECK_EQUAL(ledger.live, 0);
}

TEST(what_the_runtime_did_not_allocate_has_no_zone_and_no_size) {
  id objects[] = {nil, (id)0x21, (id)nsobject(), (id)objc_getProtocol("NSObject")};
  for (int index = 0; index < 4; ++index)
    CHECK(!miniobjc_object_zone(objects[index]) && !miniobjc_allocated_size(objects[index]));
}

enum { thread_count = 4, batch = 2000 };
static miniobjc_zone *shared_zone;
static id made[thread_count][batch];

static void make_batch(int thread) {
  for (int index = 0; index < batch; ++index) {
    made[thread][index] = class_createInstanceFromZone(nsobject(), 8 + index % 200, shared_zone);
    *(id **)object_getIndexedIvars(made[thread][index]) = &made[thread][index];
  }
}

static void release_a_neighbours_batch(int thread) {
  id *objects = made[(thread + 1) % thread_count];
  for (int index = 0; index < batch; ++index) {
    CHECK(*(id **)object_getIndexedIvars(objects[index]) == &objects[index]);
    CHECK(miniobjc_object_zone(objects[index]) ==
          (shared_zone ? shared_zone : miniobjc_zone_default()));
    objc_release(objects[index]);
  }
}

TEST(every_zone_works_from_any_thread_and_outlives_it) {
  miniobjc_zone *arena = miniobjc_arena_create();
  miniobjc_zone *zones[] = {NULL, miniobjc_zone_system(), miniobjc_zone_mimalloc(), arena};
  for (int index = 0; index < 4; ++index) {
    shared_zone = zones[index];
    run_threads(thread_count, make_batch);
    run_threads(thread_count, release_a_neighbours_batch);
  }
  CHECK(miniobjc_arena_destroy(arena));
}

TEST(an_arena_holds_objects_larger_than_its_chunks) {
  miniobjc_zone *arena = miniobjc_arena_create();
  enum { size = 3 << 20 };
  id large = class_createInstanceFromZone(nsobject(), size, arena);
  id small = class_createInstanceFromZone(nsobject(), 0, arena);
  memset(object_getIndexedIvars(large), 0xff, size);
  CHECK(object_getClass(small) == nsobject() && miniobjc_allocated_size(large) >= size);
  objc_release(large);
  objc_release(small);
  CHECK(miniobjc_arena_destroy(arena));
}

TEST(an_arena_with_live_objects_is_not_destroyed) {
  miniobjc_zone *arena = miniobjc_arena_create();
  id object = class_createInstanceFromZone(nsobject(), 0, arena), weak = nil, value = new_mortal();
  objc_initWeak(&weak, object);
  objc_setAssociatedObject(object, arena, value, OBJC_ASSOCIATION_RETAIN_NONATOMIC);
  objc_release(value);
  CHECK_WARNS("1 live object", CHECK(!miniobjc_arena_destroy(arena));
              CHECK(objc_loadWeakRetained(&weak) == object);
              CHECK(objc_getAssociatedObject(object, arena) == value));
  objc_release(object);
  CHECK_EVENTS("dealloc");
  CHECK(!weak && miniobjc_arena_destroy(arena));
}

TEST(only_an_arena_can_be_destroyed) {
  CHECK_WARNS("not an arena", CHECK(!miniobjc_arena_destroy(miniobjc_zone_system())));
  CHECK_WARNS("not an arena", CHECK(!miniobjc_arena_destroy(&own_zone)));
  CHECK_WARNS("not an arena", CHECK(!miniobjc_arena_destroy(NULL)));
}
