// Flags: -fconstant-string-class=NXConstantString
#include "events.h"

#import <objc/NXConstStr.h>
#import <objc/Protocol.h>
#include <objc/message.h>
#include <objc/objc-decls.h>
#include <objc/objc-sync.h>
#include <objc/thr.h>

#include <stdlib.h>

#if !defined(__clang__) && __GNU_LIBOBJC__ < 20110608
#error Source would take these headers for those of GCC 4.5
#endif
_Static_assert(OBJC_SYNC_TIMED_OUT == -2 && OBJC_SYNC_NOT_INITIALIZED == -3, "as in GCC's header");

@protocol Empty
@end

@protocol Outer <Empty>
@end

@interface Object (Extra)
- (int)extra;
@end
@implementation Object (Extra)
- (int)extra {
  return 5;
}
@end

@interface Worker : Object
- (double)neverSent:(int)count;
- (void)work:(id)argument;
@end

@interface Worker (Undefined)
- (int)undefined;
@end

static int resolutions;
static objc_mutex_t mutex;
static objc_condition_t condition;
static id received;

@implementation Worker
+ (BOOL)resolveInstanceMethod:(SEL)selector {
  (void)selector;
  ++resolutions;
  return NO;
}
- (double)neverSent:(int)count {
  return count;
}
- (void)work:(id)argument {
  log_event(objc_thread_get_data() ? "shared" : "work");
  CHECK_EQUAL(objc_mutex_unlock(mutex), -1);
  objc_mutex_lock(mutex);
  received = argument;
  objc_condition_signal(condition);
  objc_mutex_unlock(mutex);
}
@end

static Worker *worker(void) {
  static Worker *only;
  return only ? only : (only = class_createInstance(objc_getClass("Worker"), 0));
}

TEST(a_literal_is_an_nxconstantstring_below_object) {
  NXConstantString *text = (id) @"héllo";
  CHECK_TEXT([text cString], "héllo");
  CHECK_EQUAL([text length], 6);
  CHECK_EQUAL([text extra], 5);
}

TEST(a_category_on_object_reaches_protocols) { CHECK_EQUAL([@protocol(Empty) extra], 5); }

TEST(reflection_returns_the_first_modules_copy_of_a_protocol) {
  CHECK(objc_getProtocol("Outer") == @protocol(Outer));
  Protocol **included = protocol_copyProtocolList(@protocol(Outer), NULL);
  CHECK(included[0] == @protocol(Empty));
  free(included);
}

TEST(a_method_has_a_typed_selector_before_its_class_is_used) {
  SEL typed = sel_getTypedSelector("neverSent:");
  CHECK_TEXT(sel_getTypeEncoding(typed), "d20@0:8i16");
  CHECK(method_getName(class_getInstanceMethod(objc_getClass("Worker"), typed)) == typed);
}

TEST(conflicting_types_leave_no_one_typed_selector) {
  SEL first = sel_registerTypedName("twice", "i@:");
  CHECK(sel_getTypedSelector("twice") == first);
  CHECK(sel_isEqual(sel_registerTypedName("twice", "d@:"), first));
  CHECK(!sel_getTypedSelector("twice"));
  unsigned count = 0;
  SEL *all = sel_copyTypedSelectorList("twice", &count);
  CHECK(count == 3 && all[0] == first && !sel_getTypeEncoding(all[2]) && !all[3]);
  free((void *)all);
  CHECK(!sel_copyTypedSelectorList(NULL, &count) && count == 0);
}

static Class find_unknown(const char *name) { return *name == 'W' ? objc_getClass("Worker") : Nil; }

TEST(the_unknown_class_handler_serves_get_class_but_not_look_up) {
  CHECK(!objc_setGetUnknownClassHandler(find_unknown));
  CHECK(objc_getClass("Wanted") == objc_getClass("Worker"));
  CHECK(!objc_lookUpClass("Wanted") && !objc_getClass("Other"));
  CHECK(objc_setGetUnknownClassHandler(NULL) == find_unknown);
}

static int one(void) { return 1; }
static int two(void) { return 2; }
static IMP forward_by_selector(SEL selector) { return selector ? MINIOBJC_IMP(one) : NULL; }
static IMP forward_by_receiver(id self, SEL selector) {
  return self == worker() && selector ? MINIOBJC_IMP(two) : NULL;
}

TEST(the_load_callback_needs_none_of_libobjc2s_headers) { CHECK(!_objc_load_callback); }

TEST(the_newer_forwarding_hook_goes_first) {
  __objc_msg_forward = forward_by_selector;
  CHECK_EQUAL([worker() undefined], 1);
  __objc_msg_forward2 = forward_by_receiver;
  CHECK_EQUAL([worker() undefined], 2);
}

TEST(finding_a_method_asks_the_resolver_and_responds_to_selector_does_not) {
  CHECK(!class_respondsToSelector(objc_getClass("Worker"), @selector(undefined)));
  CHECK_EQUAL(resolutions, 0);
  CHECK(!class_getInstanceMethod(objc_getClass("Worker"), @selector(undefined)));
  CHECK_EQUAL(resolutions, 1);
}

/* AddressSanitizer would report the size itself. */
const char *__asan_default_options(void) { return "allocator_may_return_null=1"; }
const char *__tsan_default_options(void) { return __asan_default_options(); }

TEST(allocation_keeps_contents_and_aborts_on_failure) {
  char *bytes = objc_calloc(4, 4);
  bytes[0] = 'a';
  bytes = objc_realloc(bytes, 1 << 20);
  CHECK_TEXT(bytes, "a");
  objc_free(bytes);
  const size_t everything = SIZE_MAX / 2;
  CHECK_DIES("alloc", objc_malloc(everything));
}

static void try_from_elsewhere(void) { CHECK_EQUAL(objc_mutex_trylock(mutex), -1); }

TEST(a_mutex_counts_its_owners_locks) {
  mutex = objc_mutex_allocate();
  CHECK_EQUAL(objc_mutex_lock(mutex), 1);
  CHECK_EQUAL(objc_mutex_trylock(mutex), 2);
  CHECK(mutex->owner == objc_thread_id());
  join_thread(start_thread(try_from_elsewhere));
  CHECK_EQUAL(objc_mutex_unlock(mutex), 1);
  CHECK_EQUAL(objc_mutex_unlock(mutex), 0);
  CHECK_EQUAL(objc_mutex_unlock(mutex), -1);
  CHECK_EQUAL(objc_mutex_deallocate(mutex), 1);
  CHECK_EQUAL(objc_mutex_lock(NULL), -1);
}

static void became_threaded(void) { log_event("threaded"); }

TEST(detached_threads_get_their_message_and_only_the_first_calls_back) {
  mutex = objc_mutex_allocate();
  condition = objc_condition_allocate();
  CHECK(!objc_set_thread_callback(became_threaded));
  CHECK(objc_thread_set_data(&mutex) == 0 && objc_thread_get_data() == &mutex);
  CHECK_EQUAL(objc_condition_wait(condition, mutex), -1);
  objc_mutex_lock(mutex);
  for (int round = 0; round < 2; ++round) {
    received = nil;
    CHECK(objc_thread_detach(@selector(work:), worker(), worker()));
    while (!received)
      CHECK_EQUAL(objc_condition_wait(condition, mutex), 0);
  }
  CHECK_EVENTS("threaded work work");
  CHECK_EQUAL(objc_condition_deallocate(condition), 0);
}

static void exit_early(void) {
  objc_thread_exit();
  log_event("survived");
}

TEST(a_thread_exits_and_keeps_a_priority_that_its_policy_allows) {
  join_thread(start_thread(exit_early));
  CHECK_EVENTS("");
  CHECK_EQUAL(objc_thread_set_priority(OBJC_THREAD_INTERACTIVE_PRIORITY), 0);
  CHECK_EQUAL(objc_thread_get_priority(), 0);
}
