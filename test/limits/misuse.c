/* Wrong calls get the documented value, or a message that names the cause, and damage nothing. */
#include "objects.h"

#include <objc/objc-sync.h>

#include <stdint.h>
#include <stdlib.h>

static long answer(METHOD) { return 42; }

/* The first argument is good, so these get past the first check. */
TEST(a_null_in_a_later_argument_changes_nothing) {
  Class cls = begin_class(nsobject(), "Target");
  const IMP imp = MINIOBJC_IMP(answer);
  ADD_METHOD(cls, "answer", answer);
  Method method = class_getInstanceMethod(cls, NAMED("answer"));
  CHECK(!objc_allocateClassPair(nsobject(), NULL, 0) && !objc_duplicateClass(nsobject(), NULL, 0));
  CHECK(!class_addIvar(cls, NULL, 8, 3, "q") && !class_addProtocol(cls, NULL));
  CHECK(!class_addMethod(cls, NULL, imp, "") && !class_addMethod(cls, NAMED("other"), NULL, ""));
  CHECK(!class_replaceMethod(cls, NAMED("answer"), NULL, ""));
  CHECK(!class_replaceMethod(cls, NULL, imp, "") && !method_setImplementation(method, NULL));
  method_exchangeImplementations(method, NULL);
  method_exchangeImplementations(method, method);
  CHECK(!class_addProperty(cls, NULL, NULL, 0) && !class_setSuperclass(cls, Nil));
  CHECK(!class_getInstanceMethod(cls, NULL) && !class_getClassMethod(cls, NULL));
  CHECK(!class_getMethodImplementation(cls, NULL) && !class_respondsToSelector(cls, NULL));
  CHECK(!class_getInstanceVariable(cls, NULL) && !class_getProperty(cls, NULL));
  CHECK(!class_conformsToProtocol(cls, NULL) && !objc_constructInstance(cls, NULL));
  objc_registerClassPair(cls);
  id object = objc_alloc(cls);
  CHECK(!object_getIvar(object, NULL) && !object_setInstanceVariable(object, NULL, object));
  CHECK(!object_getInstanceVariable(object, NULL, NULL));
  CHECK_EQUAL(SEND(long, object, "answer"), 42);
  objc_release(object);
}

TEST(null_attributes_are_left_out) {
  Class cls = make_class(nsobject(), "Target");
  const objc_property_attribute_t attributes[] = {{"T", "i"}, {NULL, "x"}, {"N", NULL}};
  CHECK(class_addProperty(cls, "some", attributes, 3) && class_addProperty(cls, "none", NULL, 3));
  CHECK_TEXT(property_getAttributes(class_getProperty(cls, "some")), "Ti");
  CHECK_TEXT(property_getAttributes(class_getProperty(cls, "none")), "");
  CHECK(!property_copyAttributeValue(class_getProperty(cls, "some"), NULL));
}

TEST(of_two_unregistered_classes_with_one_name_the_first_to_register_keeps_it) {
  Class first = begin_class(nsobject(), "Twice"), second = begin_class(nsobject(), "Twice");
  objc_registerClassPair(first);
  CHECK(!objc_allocateClassPair(nsobject(), "Twice", 0));
  CHECK_WARNS("class Twice is defined twice", {
    objc_registerClassPair(second);
    objc_disposeClassPair(second);
    CHECK(objc_getClass("Twice") == first);
  });
}

TEST(absurd_sizes_are_refused) {
  CHECK(!objc_allocateClassPair(nsobject(), "Vast", SIZE_MAX));
  CHECK(!objc_duplicateClass(nsobject(), "Vast", SIZE_MAX - 8));
  Class cls = begin_class(nsobject(), "Vast");
  CHECK(!class_addIvar(cls, "huge", SIZE_MAX, 3, "") && !class_addIvar(cls, "odd", 8, 255, ""));
  CHECK(class_addIvar(cls, "half", INT32_MAX, 0, ""));
  CHECK(!class_addIvar(cls, "other_half", INT32_MAX, 0, ""));
  CHECK(!class_addIvar(cls, "far", 1, 31, ""));
  CHECK_EQUAL(class_getInstanceSize(cls), 8 + (1LL << 31));
  id object = objc_alloc(nsobject());
  for (size_t less = 0; less < 64; ++less)
    CHECK(!class_createInstance(nsobject(), SIZE_MAX - less) &&
          !object_copy(object, SIZE_MAX - less));
  objc_release(object);
}

TEST(a_class_cannot_become_its_own_ancestor_even_by_way_of_a_metaclass) {
  Class parent = make_class(nsobject(), "Parent"), child = make_class(parent, "Child");
  CHECK_WARNS("Parent a subclass of Parent would form a cycle",
              CHECK(!class_setSuperclass(parent, parent)));
  CHECK_WARNS("NSObject a subclass of Child would form a cycle",
              CHECK(!class_setSuperclass(meta_of(nsobject()), meta_of(child))));
}

TEST(only_a_registered_class_can_be_subclassed) {
  CHECK(!objc_allocateClassPair(begin_class(nsobject(), "Unfinished"), "Child", 0));
  CHECK(!objc_allocateClassPair(meta_of(nsobject()), "Child", 0));
  CHECK_DIES("class Absent is required but missing", objc_getRequiredClass("Absent"));
}

static void release_too_often(METHOD) {
  log_event("dealloc");
  objc_release(self);
  _objc_rootDealloc(self);
}

TEST(an_over_release_during_dealloc_is_reported_and_deallocates_once) {
  Class cls = make_class(nsobject(), "Careless");
  ADD_METHOD(cls, "dealloc", release_too_often);
  CHECK_WARNS("over-released", {
    objc_release(objc_alloc(cls));
    CHECK_EVENTS("dealloc");
  });
}

static id locked;
static void leave_anothers_monitor(int index IGNORED) {
  CHECK_EQUAL(objc_sync_exit(locked), OBJC_SYNC_NOT_OWNING_THREAD_ERROR);
}

TEST(only_its_holder_can_leave_a_monitor) {
  locked = objc_alloc(nsobject());
  objc_sync_enter(locked);
  run_threads(1, leave_anothers_monitor);
  CHECK_EQUAL(objc_sync_exit(locked), OBJC_SYNC_SUCCESS);
  leave_anothers_monitor(0);
}

TEST(a_weak_reference_that_was_overwritten_directly_is_reported_and_left_alone) {
  CHECK_WARNS("overwritten without objc_storeWeak", {
    id weak = nil;
    id object = objc_alloc(nsobject());
    objc_initWeak(&weak, object);
    weak = (id)nsobject();
    objc_release(object);
    CHECK(weak == (id)nsobject());
  });
}

TEST(popping_a_pool_that_its_outer_pool_has_ended_releases_nothing) {
  void *outer = objc_autoreleasePoolPush();
  objc_autorelease(new_mortal());
  void *inner = objc_autoreleasePoolPush();
  objc_autoreleasePoolPop(outer);
  CHECK_EVENTS("dealloc");
  objc_autoreleasePoolPop(inner);
  CHECK_EVENTS("");
}

TEST(a_message_to_memory_with_no_class_says_so) {
  CHECK_DIES("has no class registered for its tag", SEND(void, (id)0x13, "work"));
}
