// Reference counts, pools and weak references through <objc/objc-arc.h>.
#include "objects.h"

#include <miniobjc/isa.h>
#include <miniobjc/zone.h>

// A test that runs for an object with a packed isa, then for one that counts in its header.
#define TEST_BOTH_FORMS(name)                                                                      \
  static void name(void);                                                                          \
  TEST(name##_when_packed) { name(); }                                                             \
  TEST(name##_when_raw) {                                                                          \
    zone = miniobjc_zone_default();                                                                \
    name();                                                                                        \
  }                                                                                                \
  static void name(void)

static miniobjc_zone *zone;
static id shared, weak;

static id new_instance(Class cls) {
  return class_createInstanceFromZone(SEND(Class, cls, "class"), 8, zone);
}
static id new_object(void) { return new_instance(mortal_class()); }

static id new_with_dealloc(void (*dealloc)(id, SEL)) {
  Class cls = objc_getClass("Dying");
  if (!cls)
    ADD_METHOD(cls = make_class(nsobject(), "Dying"), "dealloc", dealloc);
  return new_instance(cls);
}

static void retain_times(id object, int times) {
  while (times--)
    CHECK(objc_retain(object) == object);
}
static void release_times(id object, int times) {
  while (times--)
    objc_release(object);
}

TEST(every_call_accepts_nil) {
  id (*const calls[])(id) = {objc_retain,
                             objc_retainBlock,
                             objc_autorelease,
                             objc_retainAutorelease,
                             objc_autoreleaseReturnValue,
                             objc_retainAutoreleaseReturnValue,
                             objc_retainAutoreleasedReturnValue,
                             objc_unsafeClaimAutoreleasedReturnValue,
                             _objc_rootRetain,
                             _objc_rootAutorelease};
  for (size_t index = 0; index < sizeof calls / sizeof *calls; ++index)
    CHECK(!calls[index](nil));
  objc_release(nil);
  _objc_rootRelease(nil);
  objc_autoreleasePoolPop(NULL);
  CHECK(!_objc_rootRetainCount(nil) && !_objc_rootTryRetain(nil));
  CHECK(!_objc_rootIsDeallocating(nil) && !_objc_rootReleaseWasZero(nil));
  id first = (id)&first, second = (id)&second;
  CHECK(!objc_initWeak(&first, nil) && !objc_storeWeak(&first, nil) && !objc_loadWeak(&first));
  objc_moveWeak(&second, &first);
  CHECK(!objc_loadWeakRetained(&second));
  objc_destroyWeak(&second);
}

TEST_BOTH_FORMS(the_count_is_exact_all_the_way_up_and_down) {
  id object = new_object();
  for (uintptr_t count = 2; count <= 1000; ++count)
    CHECK_EQUAL(_objc_rootRetainCount(objc_retain(object)), count);
  CHECK_EQUAL(miniobjc_isa_decode(miniobjc_isa_word(object)).has_side_count, !zone);
  for (uintptr_t count = 1000; count > 0; --count) {
    CHECK_EQUAL(_objc_rootRetainCount(object), count);
    CHECK_EVENTS("");
    objc_release(object);
  }
  CHECK_EVENTS("dealloc");
}

TEST(a_class_is_never_deallocated) {
  release_times((id)mortal_class(), 100);
  SEND(void, mortal_class(), "release");
  CHECK(SEND(id, mortal_class(), "autorelease") == (id)mortal_class());
  CHECK(SEND(uintptr_t, mortal_class(), "retainCount") == UINTPTR_MAX);
}

TEST(disposing_of_an_object_forgets_its_side_count) {
  static _Alignas(16) char bytes[16];
  for (int round = 0; round < 2; ++round) {
    id object = objc_constructInstance(nsobject(), bytes);
    retain_times(object, 99);
    CHECK_EQUAL(_objc_rootRetainCount(object), 100);
    objc_destructInstance(object);
  }
}

static void count_in_waves(int thread) {
  for (int wave = 0; wave < 100; ++wave) {
    retain_times(shared, 100 + thread);
    release_times(shared, 100);
  }
}

static void join_the_waves(void) { run_threads(4, count_in_waves); }

TEST_BOTH_FORMS(several_threads_and_the_creator_count_beyond_the_isa_at_once) {
  shared = new_object();
  const pthread_t others = start_thread(join_the_waves);
  count_in_waves(4);
  join_thread(others);
  CHECK_EQUAL(_objc_rootRetainCount(shared), 1001);
  release_times(shared, 1000);
  CHECK_EVENTS("");
  objc_release(shared);
  CHECK_EVENTS("dealloc");
}

static void make_shared(void) { shared = objc_retain(new_object()); }
static void release_shared(void) {
  objc_release(shared);
  log_event("released");
}

TEST_BOTH_FORMS(an_object_outlives_the_thread_that_made_it) {
  join_thread(start_thread(make_shared));
  objc_release(objc_retain(shared));
  objc_release(shared);
  CHECK_EQUAL(_objc_rootRetainCount(shared), 1);
  join_thread(start_thread(release_shared));
  CHECK_EVENTS("dealloc released");
}

TEST_BOTH_FORMS(the_last_release_deallocates_at_once_on_its_own_thread) {
  shared = new_object();
  join_thread(start_thread(release_shared));
  CHECK_EVENTS("dealloc released");
}

TEST_BOTH_FORMS(the_root_functions_leave_dealloc_to_the_caller) {
  id object = new_object();
  CHECK(_objc_rootRetain(object) == object && _objc_rootTryRetain(object));
  _objc_rootRelease(object);
  CHECK(!_objc_rootReleaseWasZero(object) && !_objc_rootIsDeallocating(object));
  CHECK(_objc_rootReleaseWasZero(object) && _objc_rootIsDeallocating(object));
  CHECK(!_objc_rootTryRetain(object));
  CHECK_EVENTS("");
  object_dispose(object);
}

TEST(a_strong_store_retains_the_new_value_before_it_releases_the_old) {
  id first = new_object(), second = new_object(), slot = nil;
  objc_storeStrong(&slot, first);
  objc_release(first);
  objc_storeStrong(&slot, first);
  objc_setAssociatedObject(first, &slot, second, OBJC_ASSOCIATION_RETAIN);
  objc_release(second);
  objc_storeStrong(&slot, second);
  CHECK_EVENTS("dealloc");
  CHECK(slot == second && _objc_rootRetainCount(second) == 1);
  objc_storeStrong(&slot, nil);
  CHECK_EVENTS("dealloc");
}

static void count_while_dying(METHOD) {
  retain_times(self, 100);
  release_times(self, 100);
  void *pool = objc_autoreleasePoolPush();
  objc_retainAutorelease(self);
  objc_autoreleasePoolPop(pool);
  CHECK(_objc_rootIsDeallocating(self));
  log_and_deallocate(self, selector);
}

TEST_BOTH_FORMS(retaining_and_autoreleasing_during_dealloc_does_not_deallocate_twice) {
  objc_release(new_with_dealloc(count_while_dying));
  CHECK_EVENTS("dealloc");
}

TEST(a_pool_releases_its_own_objects_and_those_of_inner_pools) {
  void *outer = objc_autoreleasePoolPush();
  id object = objc_autorelease(new_object());
  void *middle = objc_autoreleasePoolPush();
  objc_retainAutorelease(object);
  objc_autoreleasePoolPush();
  for (int index = 0; index < 600000; ++index)
    objc_retainAutorelease(object);
  objc_autoreleasePoolPop(middle);
  CHECK_EQUAL(_objc_rootRetainCount(object), 1);
  objc_autoreleasePoolPop(outer);
  CHECK_EVENTS("dealloc");
}

TEST(a_token_can_be_popped_again) {
  void *pool = objc_autoreleasePoolPush();
  for (int round = 0; round < 3; ++round) {
    _objc_rootAutorelease(new_object());
    objc_autoreleasePoolPop(pool);
    CHECK_EVENTS("dealloc");
  }
}

static void *token;
static void pop_token(void) { objc_autoreleasePoolPop(token); }

TEST(a_token_of_another_thread_aborts) {
  token = objc_autoreleasePoolPush();
  CHECK_DIES("not the token of a pool of this thread", join_thread(start_thread(pop_token)));
}

static void autorelease_more(METHOD) {
  for (int index = 0; index < 1000; ++index)
    objc_autorelease(objc_alloc(nsobject()));
  objc_autorelease(new_object());
  log_and_deallocate(self, selector);
}

TEST(a_pool_releases_what_is_autoreleased_while_it_drains) {
  void *pool = objc_autoreleasePoolPush();
  objc_autorelease(new_with_dealloc(autorelease_more));
  objc_autoreleasePoolPop(pool);
  CHECK_EVENTS("dealloc dealloc");
}

static void autorelease_at_exit(void *object) { objc_autorelease(object); }

static void leave_pools_behind(void) {
  pthread_key_t key;
  CHECK(pthread_key_create(&key, autorelease_at_exit) == 0);
  CHECK(pthread_setspecific(key, new_object()) == 0);
  objc_autorelease(new_object());
  objc_autoreleasePoolPush();
  objc_autorelease(new_with_dealloc(autorelease_more));
}

TEST(a_thread_drains_its_pools_as_it_exits) {
  join_thread(start_thread(leave_pools_behind));
  CHECK_EVENTS("dealloc dealloc dealloc dealloc");
}

TEST(a_result_that_nobody_claims_goes_to_the_pool) {
  void *pool = objc_autoreleasePoolPush();
  id object = objc_autoreleaseReturnValue(new_object());
  CHECK(objc_retainAutoreleaseReturnValue(object) == object);
  CHECK_EQUAL(_objc_rootRetainCount(object), 2);
  CHECK(objc_unsafeClaimAutoreleasedReturnValue(object) == object);
  CHECK(objc_retainAutoreleasedReturnValue(object) == object);
  objc_autoreleasePoolPop(pool);
  CHECK_EVENTS("");
  objc_release(object);
  CHECK_EVENTS("dealloc");
}

TEST_BOTH_FORMS(any_number_of_weak_references_are_cleared) {
  id object = new_object(), references[100];
  for (int index = 0; index < 100; ++index)
    CHECK(objc_initWeak(&references[index], object) == object);
  for (int index = 0; index < 100; index += 3) {
    objc_destroyWeak(&references[index]);
    references[index] = (id)references;
  }
  CHECK_EQUAL(_objc_rootRetainCount(object), 1);
  objc_release(object);
  for (int index = 0; index < 100; ++index)
    CHECK(references[index] == (index % 3 ? nil : (id)references));
}

TEST_BOTH_FORMS(weak_references_are_stored_copied_moved_and_loaded) {
  id first = new_object(), second = new_object(), copy, moved;
  objc_initWeak(&weak, first);
  objc_copyWeak(&copy, &weak);
  CHECK(objc_storeWeak(&weak, second) == second);
  objc_moveWeak(&moved, &weak);
  CHECK(!weak && objc_loadWeakRetained(&copy) == first);
  release_times(first, 2);
  CHECK(!copy && moved == second);
  void *pool = objc_autoreleasePoolPush();
  objc_release(objc_loadWeak(&moved));
  CHECK_EVENTS("dealloc");
  objc_autoreleasePoolPop(pool);
  CHECK_EVENTS("dealloc");
  CHECK(!moved);
}

static void refer_weakly_while_dying(METHOD) {
  id fresh, copy;
  CHECK(!objc_loadWeakRetained(&weak) && !objc_initWeak(&fresh, self) && !fresh);
  objc_copyWeak(&copy, &weak);
  CHECK(!copy && !objc_storeWeak(&weak, self) && !weak);
  log_and_deallocate(self, selector);
}

TEST_BOTH_FORMS(weak_loads_and_stores_of_self_during_dealloc_give_nil) {
  objc_release(objc_initWeak(&weak, new_with_dealloc(refer_weakly_while_dying)));
  objc_release(new_with_dealloc(refer_weakly_while_dying));
  CHECK_EVENTS("dealloc dealloc");
}

static BOOL refuse(METHOD) { return NO; }

TEST_BOTH_FORMS(a_class_can_refuse_weak_stores_and_loads) {
  id object = objc_initWeak(&weak, new_object());
  ADD_METHOD(mortal_class(), "retainWeakReference", refuse);
  CHECK(!objc_loadWeakRetained(&weak));
  ADD_METHOD(mortal_class(), "allowsWeakReference", refuse);
  CHECK(!objc_storeWeak(&weak, object) && !weak);
  objc_release(object);
}

enum { lives = 20000 };
static int deaths;

static void mark_dead(METHOD) {
  CHECK(COUNT_ONE(*(int *)object_getIndexedIvars(self)) == 1);
  _objc_rootDealloc(self);
  COUNT_ONE(deaths);
}

static void make_or_load(int thread) {
  for (int life = 0; thread == 0 && life < lives; ++life)
    objc_release(objc_storeWeak(&weak, new_with_dealloc(mark_dead)));
  while (thread != 0 && CURRENT(deaths) < lives) {
    id object = objc_loadWeakRetained(&weak);
    CHECK(!object || CURRENT(*(int *)object_getIndexedIvars(object)) == 0);
    objc_release(object);
  }
}

TEST_BOTH_FORMS(a_weak_load_that_races_the_last_release_gives_a_live_object_or_nil) {
  run_threads(2, make_or_load);
  CHECK(deaths == lives && !weak);
}

static id retain_itself(METHOD) { return _objc_rootRetain(self); }
static BOOL retain_weakly_itself(METHOD) { return _objc_rootTryRetain(self); }

TEST(a_weak_load_races_the_last_release_of_a_class_that_overrides_counting) {
  objc_release(new_with_dealloc(mark_dead));
  deaths = 0;
  ADD_METHOD(objc_getClass("Dying"), "retain", retain_itself);
  ADD_METHOD(objc_getClass("Dying"), "retainWeakReference", retain_weakly_itself);
  run_threads(2, make_or_load);
  CHECK(deaths == lives && !weak);
}

TEST(a_weak_reference_to_a_class_ends_when_it_is_disposed_of) {
  Class cls = make_class(nsobject(), "Passing");
  objc_initWeak(&weak, (id)cls);
  CHECK(objc_loadWeakRetained(&weak) == (id)cls);
  objc_disposeClassPair(cls);
  CHECK(!weak);
}

static void refer_weakly_to_self(METHOD) {
  id weak = self;
  CHECK(!objc_initWeakOrNil(&weak, self) && !weak && !objc_storeWeakOrNil(&weak, self) && !weak);
  log_and_deallocate(self, selector);
}

TEST(the_or_nil_forms_of_a_weak_store_take_a_living_object_and_no_other) {
  Class cls = make_class(nsobject(), "Dying");
  ADD_METHOD(cls, "dealloc", refer_weakly_to_self);
  id object = objc_alloc(cls), first, second = nil;
  CHECK(objc_initWeakOrNil(&first, object) == object && first == object);
  CHECK(objc_storeWeakOrNil(&second, object) == object && second == object);
  objc_release(object);
  CHECK(!first && !second);
  CHECK_EVENTS("dealloc");
}

TEST(claiming_a_result_gives_the_caller_a_reference) {
  void *pool = objc_autoreleasePoolPush();
  id object = objc_claimAutoreleasedReturnValue(objc_autoreleaseReturnValue(new_mortal()));
  objc_autoreleasePoolPop(pool);
  CHECK_EVENTS("");
  objc_release(object);
  CHECK_EVENTS("dealloc");
}

TEST(the_pools_of_a_thread_can_be_printed) {
  void *pool = objc_autoreleasePoolPush();
  objc_autorelease(objc_retainAutorelease(new_mortal()));
  CHECK_WARNS("2 releases pending", _objc_autoreleasePoolPrint());
  CHECK_WARNS(" Mortal", _objc_autoreleasePoolPrint());
  objc_autoreleasePoolPop(pool);
}
