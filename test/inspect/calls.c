#include "check.h"

#include <miniobjc/inspect.h>
#include <miniobjc/isa.h>
#include <objc/objc-arc.h>
#include <objc/runtime.h>

#include <stdlib.h>
#include <string.h>

static Class root(void) { return objc_getClass("NSObject"); }

static bool has_and_free(char *text, const char *part) {
  const bool found = text && strstr(text, part);
  free(text);
  return found;
}

TEST(a_census_counts_only_what_is_born_after_it_starts) {
  objc_release(objc_alloc(root()));
  id before = objc_alloc(root());
  CHECK(!miniobjc_heap_copy_report(MINIOBJC_HEAP_TABLE));
  CHECK(miniobjc_heap_start(false));
  id first = objc_alloc(root()), second = class_createInstance(root(), 24);
  objc_release(before);
  objc_release(first);

  const miniobjc_heap_usage usage = miniobjc_heap_usage_of(root());
  CHECK_EQUAL(usage.live_objects, 1);
  CHECK_EQUAL(usage.live_bytes, 32);
  CHECK_EQUAL(usage.peak_objects, 2);
  CHECK_EQUAL(usage.total_bytes, 48);
  CHECK_EQUAL(miniobjc_heap_usage_of(Nil).total_objects, 0);
  CHECK(has_and_free(miniobjc_heap_copy_report(MINIOBJC_HEAP_JSON), "\"peak_bytes\":48"));
  CHECK(!miniobjc_heap_copy_report(MINIOBJC_HEAP_STACKS));
  CHECK(!miniobjc_heap_start(true));
  objc_release(second);
}

static void churn(int index) {
  for (int i = 0; i < 20000 + index; ++i)
    objc_release(objc_alloc(root()));
}

TEST(threads_lose_no_counts) {
  CHECK(miniobjc_heap_start(false));
  run_threads(4, churn);
  const miniobjc_heap_usage usage = miniobjc_heap_usage_of(root());
  CHECK_EQUAL(usage.total_objects, 80006);
  CHECK_EQUAL(usage.live_objects, 0);
  CHECK(usage.peak_objects >= 1 && usage.peak_objects <= 4);
}

TEST(stacks_name_a_static_function) {
  CHECK(miniobjc_heap_start(true));
  objc_release(objc_alloc(root()));
  CHECK(has_and_free(miniobjc_heap_copy_report(MINIOBJC_HEAP_STACKS),
                     ";test_stacks_name_a_static_function;NSObject 16\n"));
  CHECK(!has_and_free(miniobjc_heap_copy_report(MINIOBJC_HEAP_LIVE_STACKS), "NSObject"));
}

TEST(a_better_order_fills_the_gap_that_a_superclass_leaves) {
  Class base = objc_allocateClassPair(root(), "Base", 0);
  class_addIvar(base, "flag", 1, 0, "c");
  objc_registerClassPair(base);
  Class cls = objc_allocateClassPair(base, "Derived", 0);
  class_addIvar(cls, "wide", 8, 3, "d");
  class_addIvar(cls, "narrow", 4, 2, "i");
  objc_registerClassPair(cls);
  CHECK(has_and_free(miniobjc_copy_layout(cls),
                     "24 used, 24 instance size, 32 allocated:\n  Derived: narrow, wide\n"));
  CHECK(!miniobjc_copy_layout(Nil));
  CHECK(!miniobjc_copy_layout(object_getClass((id)cls)));
}

static void release_twice(void) {
  miniobjc_zombies_start();
  id object = objc_alloc(root());
  objc_release(object);
  objc_release(object);
}

TEST(zombies_start_on_request) { CHECK_DIES("-[NSObject release]", release_twice()); }

TEST(the_debugger_masks_decode_an_isa) {
  id object = objc_alloc(root());
  const uintptr_t word = miniobjc_isa_word(object);
  CHECK_EQUAL(word & objc_debug_isa_magic_mask, objc_debug_isa_magic_value);
  CHECK_EQUAL(word & objc_debug_isa_class_mask, root());
  CHECK_EQUAL(objc_debug_taggedpointer_mask, MINIOBJC_TAG_MASK);
  objc_release(object);
}
