/* Built with ThreadSanitizer. In each test the runtime alone orders a write on one thread before a
   read on another, so a report is a false one. */
#include "objects.h"

#include <objc/objc-sync.h>

#include <miniobjc/invoke.h>

#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

static void (*first_action)(void), (*second_action)(void);
static atomic_int stage;

/* Relaxed, so that it orders nothing. */
static void wait_for_stage(int wanted) {
  while (atomic_load_explicit(&stage, memory_order_relaxed) != wanted)
    usleep(100);
}

static void take_turn(int index) {
  /* A thread's first use of the runtime takes locks, which would order everything. */
  objc_autoreleasePoolPop(objc_autoreleasePoolPush());
  objc_release(objc_alloc(nsobject()));
  atomic_fetch_add_explicit(&stage, 1, memory_order_relaxed);
  wait_for_stage(2 + index);
  (index ? second_action : first_action)();
  atomic_fetch_add_explicit(&stage, 1, memory_order_relaxed);
  wait_for_stage(4);
}

static void in_turn(void (*first)(void), void (*second)(void)) {
  first_action = first;
  second_action = second;
  run_threads(2, take_turn);
}

static int data;
static id object, weak;
static Class cls;

static void write_data(METHOD) { data = 1; }
static void read_data(METHOD) { CHECK_EQUAL(data, 1); }

static void send_read(void) { SEND(void, cls, "read"); }

TEST(a_cached_send_follows_initialize) {
  cls = make_class(nsobject(), "Lazy");
  ADD_CLASS_METHOD(cls, "initialize", write_data);
  ADD_CLASS_METHOD(cls, "read", read_data);
  in_turn(send_read, send_read);
}

static void read_selector_name(void) { CHECK_TEXT(sel_getName(NAMED("novel")), "novel"); }

TEST(a_selectors_name_follows_its_registration) { in_turn(read_selector_name, read_selector_name); }

static void find_class(void) { CHECK_TEXT(class_getName(objc_getClass("Late")), "Late"); }
static void make_and_find_class(void) {
  make_class(nsobject(), "Late");
  for (int lookups = 0; lookups < 100; ++lookups)
    find_class();
}

TEST(a_class_found_by_name_follows_its_registration) { in_turn(make_and_find_class, find_class); }

static void read_signature(void) {
  CHECK_TEXT(miniobjc_signature_get("d@:i", NULL)->arguments[0].encoding, "i");
}

TEST(a_signature_follows_its_making) { in_turn(read_signature, read_signature); }

static void read_types(void) {
  CHECK_TEXT(sel_getType_np(sel_registerTypedName_np("init", "q@:")), "q@:");
}

TEST(a_typed_selector_follows_its_registration) { in_turn(read_types, read_types); }

static int *field(id any) { return object_getIndexedIvars(any); }
static id new_with_field(void) { return class_createInstance(nsobject(), sizeof(int)); }
static void write_and_release(void) {
  *field(object) = 1;
  objc_release(object);
}
static void release_object(void) { objc_release(object); }

TEST(the_last_release_follows_the_others) {
  object = objc_retain(new_with_field());
  in_turn(write_and_release, release_object);
}

static id new_written(void) {
  id made = new_with_field();
  *field(made) = 1;
  return made;
}

static void store_weak(void) { objc_storeWeak(&weak, new_written()); }
static void load_weak(void) { CHECK_EQUAL(*field(objc_loadWeakRetained(&weak)), 1); }

TEST(a_weak_load_follows_the_store) { in_turn(store_weak, load_weak); }

static void associate(void) {
  objc_setAssociatedObject(object, &data, new_written(), OBJC_ASSOCIATION_RETAIN);
}
static void read_association(void) {
  CHECK_EQUAL(*field(objc_getAssociatedObject(object, &data)), 1);
}

TEST(an_association_is_read_after_it_is_set) {
  object = new_with_field();
  in_turn(associate, read_association);
}

static void set_property(void) { objc_setProperty_atomic(object, NULL, new_written(), sizeof(id)); }
static void get_property(void) {
  CHECK_EQUAL(*field(objc_getProperty(object, NULL, sizeof(id), YES)), 1);
}

TEST(an_atomic_getter_follows_the_setter) {
  object = class_createInstance(nsobject(), sizeof(id));
  in_turn(set_property, get_property);
}

static void increment(void) { ++data; }
static void increment_synchronized(void) {
  objc_sync_enter(object);
  increment();
  objc_sync_exit(object);
}

TEST(a_monitor_is_entered_after_it_is_left) {
  object = new_with_field();
  in_turn(increment_synchronized, increment_synchronized);
}

/* Or none of these tests could fail. */
TEST(a_real_race_is_still_reported) {
  CHECK_DIES("ThreadSanitizer: data race", in_turn(increment, increment));
}
