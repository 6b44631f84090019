// The entry points of allocation, and how an instance is made.
#include "objects.h"

#include <miniobjc/isa.h>
#include <miniobjc/zone.h>

#include <string.h>

static id (*const allocators[])(Class) = {objc_alloc, objc_allocWithZone, objc_alloc_init,
                                          objc_opt_new, _objc_rootAlloc};
enum { allocator_count = sizeof allocators / sizeof *allocators };

static Class class_with_ivar(const char *name, size_t size, uint8_t log2_alignment) {
  Class cls = begin_class(nsobject(), name);
  CHECK(class_addIvar(cls, "bytes", size, log2_alignment, "c"));
  objc_registerClassPair(cls);
  return cls;
}

static miniobjc_isa isa_of(id object) { return miniobjc_isa_decode(miniobjc_isa_word(object)); }

static id logged_alloc(METHOD) {
  log_event("alloc");
  return _objc_rootAlloc((Class)self);
}
static id logged_alloc_with_zone(METHOD, void *zone) {
  log_event(zone ? "allocWithZone:zone" : "allocWithZone:nil");
  return _objc_rootAllocWithZone((Class)self, zone);
}
static id logged_init(METHOD) {
  log_event("init");
  return self;
}
static id logged_new(METHOD) {
  log_event("new");
  return objc_alloc_init((Class)self);
}

// The events of each of `allocators`, the first time and once the class is warm.
static void check_allocators(Class cls, const char *const events[allocator_count]) {
  for (int index = 0; index < 2 * allocator_count; ++index) {
    id object = allocators[index % allocator_count](cls);
    CHECK(object_getClass(object) == cls);
    CHECK_EVENTS(events[index % allocator_count]);
    objc_release(object);
  }
}

TEST(a_nil_class_gives_nil) {
  CHECK(!objc_alloc(Nil) && !objc_allocWithZone(Nil) && !objc_alloc_init(Nil));
  CHECK(!objc_opt_new(Nil) && !class_createInstance(Nil, 0));
  CHECK(!class_createInstanceFromZone(Nil, 0, miniobjc_zone_system()));
  CHECK(!objc_destructInstance(nil) && !object_dispose(nil) && !object_copy(nil, 0));
}

TEST(every_entry_point_gives_a_new_object_with_one_reference) {
  Class cls = make_class(nsobject(), "Plain");
  id objects[allocator_count + 2] = {SEND(id, cls, "new"), _objc_rootAllocWithZone(cls, NULL)};
  for (int index = 0; index < allocator_count; ++index)
    objects[index + 2] = allocators[index](cls);
  for (int index = 0; index < allocator_count + 2; ++index) {
    CHECK(object_getClass(objects[index]) == cls);
    CHECK_EQUAL(_objc_rootRetainCount(objects[index]), 1);
    for (int earlier = 0; earlier < index; ++earlier)
      CHECK(objects[earlier] != objects[index]);
  }
  for (int index = 0; index < allocator_count + 2; ++index)
    objc_release(objects[index]);
}

TEST(init_returns_its_receiver) {
  id object = objc_alloc(nsobject());
  CHECK(SEND(id, object, "init") == object && _objc_rootInit(object) == object);
  objc_release(object);
}

TEST(an_overridden_alloc_is_sent) {
  Class cls = make_class(nsobject(), "Custom");
  ADD_CLASS_METHOD(cls, "alloc", logged_alloc);
  check_allocators(cls, (const char *[]){"alloc", "", "alloc", "alloc", ""});
}

TEST(an_overridden_alloc_with_zone_is_sent_nil_by_every_entry_point) {
  Class cls = make_class(nsobject(), "Custom");
  ADD_CLASS_METHOD(cls, "allocWithZone:", logged_alloc_with_zone);
  const char *const sent = "allocWithZone:nil";
  check_allocators(cls, (const char *[]){sent, sent, sent, sent, sent});
}

TEST(an_overridden_init_is_sent) {
  Class cls = make_class(nsobject(), "Custom");
  ADD_METHOD(cls, "init", logged_init);
  check_allocators(cls, (const char *[]){"", "", "init", "init", ""});
  objc_release(SEND(id, cls, "new"));
  CHECK_EVENTS("init");
}

TEST(overrides_of_new_alloc_and_init_run_in_order) {
  Class cls = make_class(nsobject(), "Custom");
  ADD_CLASS_METHOD(cls, "new", logged_new);
  ADD_CLASS_METHOD(cls, "alloc", logged_alloc);
  ADD_METHOD(cls, "init", logged_init);
  check_allocators(cls, (const char *[]){"alloc", "", "alloc init", "new alloc init", ""});
}

static id failing_init(METHOD) {
  objc_release(self);
  return nil;
}

TEST(the_result_of_init_is_the_result_of_new) {
  ADD_METHOD(mortal_class(), "init", failing_init);
  CHECK(!objc_opt_new(mortal_class()) && !objc_alloc_init(mortal_class()));
  CHECK_EVENTS("dealloc dealloc");
}

TEST(alloc_with_zone_ignores_its_zone) {
  void *zone = miniobjc_arena_create();
  id direct = _objc_rootAllocWithZone(nsobject(), zone);
  id sent = SEND_WITH(id, nsobject(), "allocWithZone:", zone);
  CHECK(miniobjc_arena_destroy(zone));
  CHECK(miniobjc_object_zone(direct) == miniobjc_zone_default() && isa_of(direct).packed);
  CHECK(miniobjc_object_zone(sent) == miniobjc_zone_default());
  objc_release(direct);
  objc_release(sent);
}

static void logged_initialize(METHOD) { log_event("initialize"); }

TEST(the_first_allocation_runs_initialize) {
  for (int index = 0; index < allocator_count; ++index) {
    const char name[] = {'C', (char)('0' + index), '\0'};
    Class cls = make_class(nsobject(), name);
    ADD_CLASS_METHOD(cls, "initialize", logged_initialize);
    objc_release(allocators[index](cls));
    objc_release(allocators[index](cls));
    CHECK_EVENTS("initialize");
  }
}

static void slow_initialize(METHOD) {
  objc_release(objc_alloc_init((Class)self));
  reach_stage(1);
  let_others_run();
  log_event("initialized");
}
static void allocate_slow(void) { objc_release(objc_alloc_init(objc_getClass("Slow"))); }

TEST(a_class_has_no_fast_path_until_initialize_has_finished) {
  ADD_CLASS_METHOD(make_class(nsobject(), "Slow"), "initialize", slow_initialize);
  const pthread_t thread = start_thread(allocate_slow);
  await_stage(1);
  allocate_slow();
  CHECK_EVENTS("initialized");
  join_thread(thread);
}

static void check_allocated(id object, size_t size) {
  CHECK_EQUAL(miniobjc_allocated_size(object), size);
  objc_release(object);
}

TEST(nsobject_has_8_bytes_and_takes_16) {
  CHECK_EQUAL(class_getInstanceSize(nsobject()), 8);
  check_allocated(objc_alloc(nsobject()), 16);
}

TEST(three_words_and_an_int_use_36_bytes_have_40_and_take_48) {
  Class cls = begin_class(nsobject(), "Boy");
  CHECK(class_addIvar(cls, "a", 8, 3, "q") && class_addIvar(cls, "b", 8, 3, "q"));
  CHECK(class_addIvar(cls, "c", 8, 3, "q") && class_addIvar(cls, "age", 4, 2, "i"));
  objc_registerClassPair(cls);
  CHECK_EQUAL(ivar_getOffset(class_getInstanceVariable(cls, "a")), 8);
  CHECK_EQUAL(ivar_getOffset(class_getInstanceVariable(cls, "age")), 32);
  CHECK_EQUAL(class_getInstanceSize(cls), 40);
  check_allocated(objc_alloc(cls), 48);
  check_allocated(objc_alloc(cls), 48);

  Class heir = begin_class(cls, "Heir");
  CHECK(class_addIvar(heir, "height", 4, 2, "i"));
  CHECK_EQUAL(ivar_getOffset(class_getInstanceVariable(heir, "height")), 36);
  CHECK_EQUAL(class_getInstanceSize(heir), 40);
}

TEST(extra_bytes_start_at_the_instance_size_and_are_rounded_to_16) {
  check_allocated(class_createInstance(nsobject(), 8), 16);
  check_allocated(class_createInstance(nsobject(), 9), 32);
  id object = class_createInstance(class_with_ivar("Odd", 3, 0), 17);
  CHECK(object_getIndexedIvars(object) == (char *)object + 16);
  check_allocated(object, 48);
  CHECK(!object_getIndexedIvars(nil));
}

TEST(memory_is_zeroed_and_aligned_at_every_size_even_when_reused) {
  for (size_t size = 1; size < 300000; size += size < 1100 ? 15 : size) {
    Class cls = class_with_ivar("Sized", size, 0);
    for (int round = 0; round < 3; ++round) {
      id object = round < 2 ? objc_alloc(cls) : class_createInstance(nsobject(), size);
      char *bytes = (char *)(object + 1);
      CHECK_EQUAL((uintptr_t)object % 16, 0);
      CHECK(miniobjc_allocated_size(object) >= size + 8);
      CHECK(bytes[0] == 0 && memcmp(bytes, bytes + 1, size - 1) == 0);
      memset(bytes, 0xa5, size);
      objc_release(object);
    }
    objc_disposeClassPair(cls);
  }
}

TEST(an_ivar_aligned_above_16_gets_its_alignment_from_every_zone) {
  miniobjc_zone *arena = miniobjc_arena_create();
  miniobjc_zone *zones[] = {NULL, miniobjc_zone_default(), miniobjc_zone_system(), arena};
  for (uint8_t power = 5; power <= 16; ++power) {
    Class cls = class_with_ivar("Aligned", 8, power), heir = make_class(cls, "Heir");
    const ptrdiff_t offset = ivar_getOffset(class_getInstanceVariable(cls, "bytes"));
    id objects[8];
    for (int index = 0; index < 8; ++index) {
      objects[index] =
          index < 4 ? class_createInstanceFromZone(heir, 0, zones[index]) : objc_alloc(cls);
      CHECK(objects[index] && ((uintptr_t)objects[index] + offset) % (1U << power) == 0);
    }
    for (int index = 0; index < 8; ++index)
      objc_release(objects[index]);
    objc_disposeClassPair(heir);
    objc_disposeClassPair(cls);
  }
  CHECK(miniobjc_arena_destroy(arena));
}

TEST(a_size_that_overflows_is_a_failed_allocation) {
  for (size_t less = 0; less < 80; ++less) {
    CHECK(!class_createInstance(nsobject(), SIZE_MAX - less));
    CHECK(!class_createInstanceFromZone(nsobject(), SIZE_MAX - less, miniobjc_zone_system()));
  }
}

static id construct_base(METHOD) {
  log_event("+base");
  return self;
}
static id construct_leaf(METHOD) {
  log_event("+leaf");
  return self;
}
static id construct_nothing(METHOD) { return nil; }
static void destruct_base(METHOD) { log_event("-base"); }
static void destruct_leaf(METHOD) { log_event("-leaf"); }

// A class with constructor and destructor, one with neither, and another with both.
static Class leaf_class(id (*constructor)(id, SEL)) {
  Class base = make_class(nsobject(), "Base");
  Class leaf = make_class(make_class(base, "Middle"), "Leaf");
  ADD_METHOD(base, ".cxx_construct", construct_base);
  ADD_METHOD(base, ".cxx_destruct", destruct_base);
  ADD_METHOD(leaf, ".cxx_construct", constructor);
  ADD_METHOD(leaf, ".cxx_destruct", destruct_leaf);
  return leaf;
}

TEST(constructors_run_from_the_root_down_and_destructors_back_up) {
  Class leaf = leaf_class(construct_leaf);
  for (int index = 0; index < allocator_count; ++index) {
    objc_release(allocators[index](leaf));
    CHECK_EVENTS("+base +leaf -leaf -base");
  }
  CHECK(!object_dispose(class_createInstance(make_class(leaf, "Heir"), 0)));
  CHECK_EVENTS("+base +leaf -leaf -base");
}

TEST(a_copy_is_destroyed_but_not_constructed) {
  id original = objc_alloc(leaf_class(construct_leaf));
  CHECK_EVENTS("+base +leaf");
  objc_release(object_copy(original, 0));
  CHECK_EVENTS("-leaf -base");
  objc_release(original);
}

TEST(the_isa_is_packed_and_says_whether_there_is_a_destructor) {
  Class leaf = leaf_class(construct_leaf);
  Class classes[] = {nsobject(), leaf, objc_getClass("Middle")};
  for (int index = 0; index < 6; ++index) {
    id object = objc_alloc(classes[index % 3]);
    CHECK(isa_of(object).packed && isa_of(object).cls == classes[index % 3]);
    CHECK_EQUAL(isa_of(object).has_destructor, index % 3 != 0);
    objc_release(object);
  }
}

TEST(the_isa_is_raw_from_an_explicit_zone_or_another_root_class) {
  Class root = make_class(Nil, "Root");
  id zoned = class_createInstanceFromZone(nsobject(), 0, miniobjc_zone_default());
  id foreign = class_createInstance(root, 0);
  id unzoned = class_createInstanceFromZone(nsobject(), 0, NULL);
  CHECK(zoned->isa == nsobject() && foreign->isa == root && isa_of(unzoned).packed);
  object_dispose(zoned);
  object_dispose(foreign);
  object_dispose(unzoned);
}

TEST(a_failed_constructor_destroys_what_was_built_and_frees_the_memory) {
  Class leaf = leaf_class(construct_nothing);
  miniobjc_zone *arena = miniobjc_arena_create();
  CHECK(!class_createInstance(leaf, 0));
  CHECK_EVENTS("+base -base");
  CHECK(!class_createInstanceFromZone(leaf, 0, arena));
  CHECK_EVENTS("+base -base");
  CHECK(miniobjc_arena_destroy(arena));
}

TEST(the_default_bad_alloc_handler_aborts_with_the_name_of_the_class) {
  Class leaf = leaf_class(construct_nothing);
  for (int index = 0; index < allocator_count; ++index)
    CHECK_DIES("class Leaf", allocators[index](leaf));
}

static id log_failure(Class cls) {
  log_event(class_getName(cls));
  return nil;
}

TEST(a_bad_alloc_handler_answers_for_the_alloc_family_until_it_is_removed) {
  Class leaf = leaf_class(construct_nothing);
  _objc_setBadAllocHandler(log_failure);
  for (int index = 0; index < allocator_count; ++index) {
    CHECK(!allocators[index](leaf));
    CHECK_EVENTS("+base -base Leaf");
  }
  CHECK(!class_createInstance(leaf, 0));
  CHECK_EVENTS("+base -base");
  _objc_setBadAllocHandler(NULL);
  CHECK_DIES("class Leaf", objc_alloc(leaf));
}

TEST(an_instance_can_live_in_the_callers_bytes) {
  static _Alignas(16) char bytes[16];
  Class leaf = leaf_class(construct_leaf);
  CHECK(!objc_constructInstance(Nil, bytes) && !objc_constructInstance(leaf, NULL));
  id object = objc_constructInstance(leaf, bytes), weak = nil, value = new_mortal();
  CHECK(object == (id)bytes && SEND(Class, object, "class") == leaf);
  objc_release(objc_retain(object));
  objc_initWeak(&weak, object);
  objc_setAssociatedObject(object, bytes, value, OBJC_ASSOCIATION_RETAIN);
  objc_release(value);
  CHECK_EVENTS("+base +leaf");
  CHECK(objc_destructInstance(object) == bytes && !weak);
  CHECK_EVENTS("-leaf -base dealloc");
}

TEST(construction_in_place_can_fail) {
  static _Alignas(16) char bytes[16];
  CHECK(!objc_constructInstance(leaf_class(construct_nothing), bytes));
  CHECK_EVENTS("+base -base");
}

TEST(a_copy_has_the_bytes_but_not_the_count_or_associations) {
  miniobjc_zone *arena = miniobjc_arena_create();
  id original = objc_retain(class_createInstance(class_with_ivar("Text", 8, 0), 8));
  memcpy(original + 1, "ivars and extra", 16);
  objc_setAssociatedObject(original, arena, original, OBJC_ASSOCIATION_ASSIGN);
  id copies[] = {object_copy(original, 8), object_copyFromZone(original, 8, arena)};
  CHECK(miniobjc_object_zone(copies[1]) == arena);
  for (int index = 0; index < 2; ++index) {
    CHECK_TEXT(object_getClassName(copies[index]), "Text");
    CHECK_TEXT((char *)(copies[index] + 1), "ivars and extra");
    CHECK(_objc_rootRetainCount(copies[index]) == 1);
    CHECK(!objc_getAssociatedObject(copies[index], arena));
    objc_release(copies[index]);
  }
  object_dispose(original);
  CHECK(miniobjc_arena_destroy(arena));
}
