// +initialize: its order, who waits for it, and what must not deadlock.
#include "objects.h"

static Class first, second;

static void log_name(METHOD) { log_event(class_getName((Class)self)); }

static Class class_initialized_by(Class superclass, const char *name, void (*initialize)(id, SEL)) {
  Class cls = make_class(superclass, name);
  ADD_CLASS_METHOD(cls, "initialize", initialize);
  return cls;
}

static void message_first(void) { SEND(id, first, "self"); }
static void message_second(void) { SEND(id, second, "self"); }

TEST(it_runs_once_for_each_class_that_inherits_it_superclasses_first) {
  first = class_initialized_by(nsobject(), "A", log_name);
  second = make_class(make_class(first, "B"), "C");
  Class sibling = make_class(first, "D");
  CHECK_EVENTS("");
  message_second();
  message_second();
  message_first();
  CHECK_EVENTS("A B C");
  SEND(id, sibling, "self");
  CHECK_EVENTS("D");
}

TEST(a_message_to_an_instance_or_a_request_for_an_imp_runs_it) {
  id instance = class_createInstance(class_initialized_by(nsobject(), "A", log_name), 0);
  CHECK_EVENTS("");
  SEND(void, instance, "release");
  class_getMethodImplementation(class_initialized_by(nsobject(), "B", log_name), NAMED("init"));
  CHECK_EVENTS("A B");
}

TEST(reflection_does_not_let_a_message_overtake_it) {
  first = class_initialized_by(nsobject(), "A", log_name);
  CHECK(class_respondsToSelector(meta_of(first), NAMED("self")));
  CHECK(class_getClassMethod(first, NAMED("self")));
  CHECK_EVENTS("");
  message_first();
  CHECK_EVENTS("A");
}

static long answer(METHOD) { return 42; }
static void add_answer(METHOD) { ADD_CLASS_METHOD((Class)self, "answer", answer); }

TEST(it_can_add_the_method_that_set_it_off) {
  CHECK_EQUAL(SEND(long, class_initialized_by(nsobject(), "A", add_answer), "answer"), 42);
}

static void take_a_while(METHOD) {
  SEND(id, self, "self");
  let_others_run();
  log_name(self, selector);
}

static int woken;
static void wait_for_first(int thread IGNORED) {
  message_first();
  if (COUNT_ONE(woken) == 1)
    CHECK_EVENTS("A");
}

TEST(threads_that_arrive_together_wait_for_the_one_that_runs_it) {
  first = class_initialized_by(nsobject(), "A", take_a_while);
  run_threads(8, wait_for_first);
  CHECK_EVENTS("");
}

static void use_subclass(METHOD) {
  message_second();
  reach_stage(1);
  take_a_while(self, selector);
}

TEST(a_subclass_that_finishes_first_is_not_open_to_other_threads_until_its_superclass_has) {
  first = class_initialized_by(nsobject(), "A", use_subclass);
  second = class_initialized_by(first, "B", log_name);
  const pthread_t thread = start_thread(message_first);
  await_stage(1);
  message_second();
  CHECK_EVENTS("B A");
  join_thread(thread);
}

static void meet_and_message_the_other(METHOD) {
  static int arrived;
  reach_stage(COUNT_ONE(arrived));
  await_stage(2);
  SEND(id, (Class)self == first ? second : first, "self");
  log_event("done");
}

TEST(two_threads_can_be_in_it_for_classes_that_message_each_other) {
  first = class_initialized_by(nsobject(), "A", meet_and_message_the_other);
  second = class_initialized_by(nsobject(), "B", meet_and_message_the_other);
  const pthread_t thread = start_thread(message_first);
  message_second();
  join_thread(thread);
  CHECK_EVENTS("done done");
}

static void wait_for_a_thread(METHOD) {
  join_thread(start_thread(message_second));
  log_name(self, selector);
}

TEST(it_can_start_a_thread_that_initializes_another_class_and_wait_for_it) {
  first = class_initialized_by(nsobject(), "A", wait_for_a_thread);
  second = class_initialized_by(nsobject(), "B", log_name);
  message_first();
  CHECK_EVENTS("B A");
}

static id holder, value, weak;

static void use_holder(void) {
  CHECK(objc_getProperty(holder, NULL, sizeof(id), YES) == value);
  CHECK(objc_getAssociatedObject(holder, &weak) == holder);
  id other;
  objc_initWeak(&other, holder);
  objc_destroyWeak(&other);
}

// The same tables and stripes as the call that set it off.
static void use_the_same_locks(METHOD) {
  void *pool = objc_autoreleasePoolPush();
  use_holder();
  CHECK(objc_getAssociatedObject(holder, &value) == value && objc_loadWeak(&weak) == value);
  objc_autoreleasePoolPop(pool);
  log_name(self, selector);
}

static BOOL retain_weakly(METHOD) { return _objc_rootTryRetain(self); }

// `holder` has an uninitialized object in a property and an association, and `weak` refers to it.
static void hold_uninitialized_value(void) {
  holder = class_createInstance(nsobject(), sizeof(id));
  value = class_createInstance(nsobject(), 0);
  objc_setProperty_atomic(holder, NULL, value, sizeof(id));
  objc_setAssociatedObject(holder, &value, value, OBJC_ASSOCIATION_RETAIN);
  objc_setAssociatedObject(holder, &weak, holder, OBJC_ASSOCIATION_ASSIGN);
  objc_initWeak(&weak, value);
  Class cls = class_initialized_by(nsobject(), "Value", use_the_same_locks);
  ADD_METHOD(cls, "retainWeakReference", retain_weakly);
  object_setClass(value, cls);
  CHECK_EVENTS("");
}

TEST(it_can_be_set_off_inside_an_atomic_getter) {
  hold_uninitialized_value();
  CHECK(objc_getProperty(holder, NULL, sizeof(id), YES) == value);
  CHECK_EVENTS("Value");
}

TEST(it_can_be_set_off_inside_an_association_call) {
  hold_uninitialized_value();
  CHECK(objc_getAssociatedObject(holder, &value) == value);
  CHECK_EVENTS("Value");
}

TEST(it_can_be_set_off_inside_a_weak_load) {
  hold_uninitialized_value();
  CHECK(objc_loadWeakRetained(&weak) == value);
  CHECK_EVENTS("Value");
}

static void stall_once(METHOD) {
  static int runs;
  if (COUNT_ONE(runs) == 1) {
    reach_stage(1);
    while (CURRENT(woken) == 0)
      let_others_run();
  }
  log_name(self, selector);
}

TEST(a_child_starts_afresh_what_another_thread_was_initializing_at_the_fork) {
  first = class_initialized_by(nsobject(), "A", stall_once);
  const pthread_t thread = start_thread(message_first);
  await_stage(1);
  CHECK_WARNS("", message_first(); CHECK_EVENTS("A"));
  COUNT_ONE(woken);
  join_thread(thread);
  CHECK_EVENTS("A");
}
