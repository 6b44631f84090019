// The isa word as <miniobjc/isa.h> decodes it, changes of class, and tagged pointers.
#include "objects.h"

#include <miniobjc/isa.h>
#include <miniobjc/zone.h>
#include <objc/objc-sync.h>

#include <stdlib.h>
#include <string.h>
#include <ucontext.h>

static miniobjc_isa isa_of(id object) { return miniobjc_isa_decode(miniobjc_isa_word(object)); }
static id tagged(uintptr_t value, unsigned tag) { return (id)(value << 3 | tag); }

TEST(a_new_object_has_its_class_one_reference_and_no_flag) {
  id object = objc_alloc(nsobject());
  const miniobjc_isa isa = isa_of(object);
  CHECK(miniobjc_isa_word(object) == (uintptr_t)object->isa && (miniobjc_isa_word(object) & 1));
  CHECK(isa.packed && isa.cls == nsobject() && isa.inline_count == 1);
  CHECK(!isa.has_destructor && !isa.has_associations && !isa.weakly_referenced);
  CHECK(!isa.synchronized && !isa.deallocating && !isa.has_side_count);
  objc_release(object);
}

TEST(each_flag_follows_what_happens_to_the_object) {
  id object = objc_alloc(nsobject()), weak = nil;
  objc_initWeak(&weak, object);
  CHECK(isa_of(object).weakly_referenced && !isa_of(object).has_associations);
  objc_setAssociatedObject(object, &weak, object, OBJC_ASSOCIATION_ASSIGN);
  CHECK(isa_of(object).has_associations);
  objc_sync_enter(object);
  CHECK(isa_of(object).synchronized);
  objc_sync_exit(object);
  CHECK(!isa_of(object).synchronized);
  CHECK_EQUAL(isa_of(objc_retain(object)).inline_count, 2);
  CHECK(!_objc_rootReleaseWasZero(object) && _objc_rootReleaseWasZero(object));
  CHECK(isa_of(object).deallocating && isa_of(object).owner == 0);
  CHECK(isa_of(object).cls == nsobject());
  object_dispose(object);
}

TEST(a_raw_word_is_only_a_class) {
  const miniobjc_isa isa = miniobjc_isa_decode(0xff00fffffffffff8);
  CHECK(isa.cls == (Class)0xff00fffffffffff8 && !isa.packed && !isa.inline_count);
  CHECK(!isa.weakly_referenced && !isa.synchronized && !isa.has_side_count && !isa.owner);
  CHECK(isa_of((id)nsobject()).cls == meta_of(nsobject()) && !isa_of((id)nsobject()).packed);
  CHECK(!miniobjc_isa_word(nil) && !miniobjc_isa_word(tagged(1, 1)));
}

static void destruct(METHOD) { log_event("destruct"); }

TEST(changing_class_keeps_the_count_weak_references_and_associations) {
  Class next = make_class(nsobject(), "Next");
  ADD_METHOD(next, ".cxx_destruct", destruct);
  void *zones[] = {NULL, miniobjc_zone_system()};
  for (int index = 0; index < 2; ++index) {
    id object = class_createInstanceFromZone(nsobject(), 0, zones[index]);
    id weak = nil, value = new_mortal();
    objc_initWeak(&weak, object);
    objc_setAssociatedObject(object, next, value, OBJC_ASSOCIATION_RETAIN_NONATOMIC);
    objc_release(value);
    for (int count = 1; count < 100; ++count)
      objc_retain(object);
    CHECK(object_setClass(object, next) == nsobject() && SEND(Class, object, "class") == next);
    CHECK_EQUAL(_objc_rootRetainCount(object), 100);
    for (int count = 0; count < 100; ++count)
      objc_release(object);
    CHECK_EVENTS("destruct dealloc");
    CHECK(!weak);
  }
}

static void move_to_another_root(id object) {
  CHECK(object_setClass(objc_retain(object), make_class(Nil, "Root")) == nsobject());
  CHECK_TEXT(object_getClassName(object), "Root");
  object_setClass(object, nsobject());
  CHECK_EQUAL(_objc_rootRetainCount(object), 2);
}

TEST(an_object_can_move_to_another_root_class_and_back) {
  id object = objc_alloc(nsobject());
  move_to_another_root(object);
  object_dispose(object);
}

// An allocator's memory may lie directly above a thread's stack.
static struct {
  _Alignas(4096) char stack[1 << 20];
  _Alignas(4096) char object[16];
} neighbours;

static void *move_the_neighbour(void *object) {
  move_to_another_root(object);
  return NULL;
}

TEST(an_object_just_above_the_stack_is_not_taken_for_uninitialised_memory) {
  pthread_attr_t attributes;
  pthread_t thread;
  CHECK(pthread_attr_init(&attributes) == 0);
  CHECK(pthread_attr_setstack(&attributes, neighbours.stack, sizeof neighbours.stack) == 0);
  CHECK(pthread_create(&thread, &attributes, move_the_neighbour,
                       objc_constructInstance(nsobject(), neighbours.object)) == 0);
  join_thread(thread);
  pthread_attr_destroy(&attributes);
}

static ucontext_t caller, coroutine;

static void move_an_object_above_the_coroutine(void) {
  /* It is too large for any block that was freed earlier. */
  id object = class_createInstance(nsobject(), 50000);
  move_to_another_root(object);
  object_dispose(object);
}

static void run_coroutine(int index IGNORED) {
  enum { size = 100000 };
  CHECK(getcontext(&coroutine) == 0);
  coroutine.uc_stack = (stack_t){.ss_sp = malloc(size), .ss_size = size};
  coroutine.uc_link = &caller;
  makecontext(&coroutine, move_an_object_above_the_coroutine, 0);
  CHECK(swapcontext(&caller, &coroutine) == 0);
}

TEST(an_object_just_above_a_coroutines_stack_keeps_its_count) { run_threads(1, run_coroutine); }

TEST(uninitialised_memory_can_be_given_a_class_with_a_raw_isa) {
  Class root = make_class(Nil, "Root");
  id packed = objc_alloc(nsobject());
  struct objc_object stale = *packed, garbage;
  memset(&garbage, 0xff, sizeof garbage);
  object_setClass(&stale, root);
  object_setClass(&garbage, root);
  CHECK(stale.isa == root && garbage.isa == root);
  objc_release(packed);
}

TEST(setting_no_class_changes_nothing) {
  id object = new_mortal();
  CHECK(!object_setClass(nil, nsobject()) && !object_setClass(object, Nil));
  CHECK(object_getClass(object) == mortal_class());
  objc_release(object);
  CHECK_EVENTS("dealloc");
}

TEST(a_tag_belongs_to_one_class) {
  Class first = make_class(nsobject(), "First"), second = make_class(nsobject(), "Second");
  CHECK(!miniobjc_register_tagged_class(first, 0) && !miniobjc_register_tagged_class(first, 8));
  CHECK(!miniobjc_register_tagged_class(Nil, 1) && !object_getClass(tagged(5, 1)));
  CHECK(miniobjc_register_tagged_class(first, 1) && miniobjc_register_tagged_class(first, 1));
  CHECK(!miniobjc_register_tagged_class(second, 1) && miniobjc_register_tagged_class(second, 7));
  CHECK(object_getClass(tagged(5, 1)) == first && object_getClass(tagged(0, 7)) == second);
  CHECK(object_setClass(tagged(5, 1), second) == first && object_getClass(tagged(5, 1)) == first);
}

TEST(a_tagged_pointer_is_never_counted_copied_or_cleared) {
  CHECK(miniobjc_register_tagged_class(mortal_class(), 3));
  id value = tagged(UINTPTR_MAX, 3), weak = nil;
  void *pool = objc_autoreleasePoolPush();
  CHECK(objc_retain(value) == value && objc_autorelease(value) == value);
  CHECK(objc_initWeak(&weak, value) == value && SEND(id, value, "retain") == value);
  for (int index = 0; index < 3; ++index) {
    objc_release(value);
    SEND(void, value, "release");
  }
  objc_autoreleasePoolPop(pool);
  CHECK(objc_loadWeakRetained(&weak) == value && object_copy(value, 0) == value);
  CHECK(!object_getIndexedIvars(value) && !object_isClass(value) && !object_dispose(value));
  CHECK(objc_opt_class(value) == mortal_class() && objc_opt_isKindOfClass(value, nsobject()));
  objc_setAssociatedObject(value, &weak, value, OBJC_ASSOCIATION_RETAIN);
  CHECK(objc_getAssociatedObject(value, &weak) == value);
  CHECK_EVENTS("");
}
