/* Large numbers of everything take memory in proportion, and churn takes none. */
#include "objects.h"

#include <objc/objc-sync.h>

#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>

/* Slow builds use smaller numbers. */
#ifndef DIVISOR
#define DIVISOR 1
#endif

__attribute__((weak)) size_t __sanitizer_get_current_allocated_bytes(void);

/* The runtime's own records come from malloc, except for its methods and their caches. */
static long long bytes_in_use(void) {
  if (__sanitizer_get_current_allocated_bytes)
    return (long long)__sanitizer_get_current_allocated_bytes();
  const struct mallinfo2 info = mallinfo2();
  return (long long)info.uordblks + (long long)info.hblkhd;
}

/* Tables that have a least size, and what malloc keeps at hand. */
enum { slack = 256 << 10 };

static void check_growth(long long before, long long count, long long most_for_each) {
  const long long growth = bytes_in_use() - before;
  printf("%lld bytes for %lld\n", growth, count);
  CHECK(growth <= count * most_for_each + slack);
}

static const char *numbered(const char *stem, int number) {
  static char name[64];
  snprintf(name, sizeof name, "%s%d", stem, number);
  return name;
}

static long one(METHOD) { return 1; }
static long two(METHOD) { return 2; }
static SEL own_selector(METHOD) { return selector; }

static int deaths;
static void count_death(METHOD) {
  ++deaths;
  _objc_rootDealloc(self);
}

TEST(many_classes_each_with_a_method_in_use) {
  const int count = 200000 / DIVISOR, known = objc_getClassList(NULL, 0);
  const long long before = bytes_in_use();
  for (int index = 0; index < count; ++index) {
    Class cls = make_class(nsobject(), numbered("Class", index));
    ADD_METHOD(cls, "number", index % 2 ? two : one);
  }
  for (int index = 0; index < count; ++index) {
    id object = objc_alloc(objc_getClass(numbered("Class", index)));
    CHECK_EQUAL(SEND(long, object, "number"), 1 + index % 2);
    objc_release(object);
  }
  CHECK_EQUAL(objc_getClassList(NULL, 0), known + count);
  check_growth(before, count, 2000);
  for (int index = 0; index < count; ++index)
    objc_disposeClassPair(objc_getClass(numbered("Class", index)));
  CHECK_EQUAL(objc_getClassList(NULL, 0), known);
}

static int initializations, constructions, destructions;
static void initialize(METHOD) { ++initializations; }
static id construct(METHOD) { return ++constructions, self; }
static void destruct(METHOD) { ++destructions; }

TEST(a_deep_hierarchy_with_members_at_every_level) {
  const int depth = 5000;
  const long long before = bytes_in_use();
  Class base = make_class(nsobject(), "Base"), cls = base;
  ADD_METHOD(base, "number", one);
  ADD_CLASS_METHOD(base, "initialize", initialize);
  for (int level = 0; level < depth; ++level) {
    cls = begin_class(cls, numbered("Level", level));
    CHECK(class_addIvar(cls, "field", 8, 3, "q"));
    ADD_METHOD(cls, ".cxx_construct", construct);
    ADD_METHOD(cls, ".cxx_destruct", destruct);
    objc_registerClassPair(cls);
  }
  id object = objc_alloc_init(cls);
  CHECK_EQUAL(class_getInstanceSize(cls), 8 + 8 * depth);
  CHECK(objc_opt_isKindOfClass(object, base) && SEND(long, object, "number") == 1);
  class_replaceMethod(base, NAMED("number"), MINIOBJC_IMP(two), NULL);
  CHECK_EQUAL(SEND(long, object, "number"), 2);
  objc_release(object);
  CHECK(initializations == depth + 1 && constructions == depth && destructions == depth);
  check_growth(before, depth, 2000);
}

TEST(many_selectors) {
  const int count = 1000000 / DIVISOR;
  const long long before = bytes_in_use();
  for (int pass = 0; pass < 2; ++pass)
    for (int index = 0; index < count; ++index) {
      const char *name = numbered("selector", index);
      CHECK_TEXT(sel_getName(NAMED(name)), name);
    }
  check_growth(before, count, 200);
}

TEST(many_methods_in_one_class) {
  const int count = 200000 / DIVISOR;
  const long long before = bytes_in_use();
  Class cls = make_class(nsobject(), "Wide");
  id object = objc_alloc(cls);
  for (int index = 0; index < count; ++index)
    ADD_METHOD(cls, numbered("method", index), own_selector);
  for (int index = 0; index < count; ++index) {
    const char *name = numbered("method", index);
    CHECK(SEND(SEL, object, name) == NAMED(name));
  }
  check_growth(before, count, 500);
  objc_release(object);
}

TEST(many_weak_references_to_one_object) {
  const int count = 1000000 / DIVISOR;
  id *references = (id *)calloc(count, sizeof(id)), object = objc_alloc(nsobject());
  const long long before = bytes_in_use();
  for (int index = 0; index < count; ++index)
    CHECK(objc_initWeak(&references[index], object) == object);
  check_growth(before, count, 100);
  for (int index = 0; index < count; index += 2)
    objc_destroyWeak(&references[index]);
  objc_release(object);
  for (int index = 1; index < count; index += 2)
    CHECK(!references[index]);
  check_growth(before, count, 0);
  free((void *)references);
}

TEST(many_associations_of_one_object) {
  const int count = 1000000 / DIVISOR;
  id holder = objc_alloc(nsobject()), value = objc_alloc(nsobject());
  const long long before = bytes_in_use();
  for (intptr_t key = 0; key < count; ++key)
    objc_setAssociatedObject(holder, (void *)key, value, OBJC_ASSOCIATION_RETAIN);
  CHECK_EQUAL(_objc_rootRetainCount(value), 1 + count);
  check_growth(before, count, 200);
  objc_release(holder);
  CHECK_EQUAL(_objc_rootRetainCount(value), 1);
  check_growth(before, count, 0);
  objc_release(value);
}

TEST(the_tables_shrink_when_their_objects_are_gone) {
  const size_t count = 500000 / DIVISOR;
  id *objects = (id *)calloc(2 * count, sizeof(id)), *references = objects + count;
  const long long before = bytes_in_use();
  for (size_t index = 0; index < count; ++index) {
    objc_initWeak(&references[index], objects[index] = objc_alloc(nsobject()));
    objc_setAssociatedObject(objects[index], &deaths, objects[0], OBJC_ASSOCIATION_ASSIGN);
  }
  for (size_t index = 0; index < count; ++index)
    objc_release(objects[index]);
  check_growth(before, 1, 1 << 20);
  free((void *)objects);
}

static const char *encoding(int number) {
  static char types[64];
  snprintf(types, sizeof types, "v@:{Kind%d=i}", number);
  return types;
}

TEST(many_encodings_of_one_selector) {
  const int count = 300000 / DIVISOR;
  SEL *typed = (SEL *)calloc(count, sizeof(SEL));
  for (int index = 0; index < count; ++index)
    typed[index] = sel_registerTypedName_np("crowded", encoding(index));
  for (int index = 0; index < count; ++index) {
    CHECK(sel_registerTypedName_np("crowded", encoding(index)) == typed[index]);
    CHECK_TEXT(sel_getType_np(typed[index]), encoding(index));
  }
  free((void *)typed);
}

TEST(many_monitors_left_oldest_first) {
  const int count = 1000000 / DIVISOR;
  id *objects = (id *)calloc(count, sizeof(id));
  for (int index = 0; index < 2 * count; ++index)
    objc_sync_enter(index < count ? objects[index] = objc_alloc(nsobject())
                                  : objects[index - count]);
  for (int index = 0; index < count; ++index) {
    CHECK(objc_sync_exit(objects[index]) == 0 && objc_sync_exit(objects[index]) == 0);
    CHECK(objc_sync_exit(objects[index]) == OBJC_SYNC_NOT_OWNING_THREAD_ERROR);
    objc_release(objects[index]);
  }
  free((void *)objects);
}

static char *deepest_frame;
static void note_frame(METHOD) {
  deepest_frame = (char *)__builtin_frame_address(0);
  _objc_rootDealloc(self);
}

static void check_stack_for_each_link(id (*link_to)(id next), long most) {
  enum { length = 5000 };
#if DIVISOR > 1 || !defined(__x86_64__)
  SKIP("the figures are those of an optimised build for x86-64");
#endif
  Class last = make_class(nsobject(), "Last");
  ADD_METHOD(last, "dealloc", note_frame);
  id first = objc_alloc(last);
  for (int index = 0; index < length; ++index)
    first = link_to(first);
  objc_release(first);
  const long each = ((char *)__builtin_frame_address(0) - deepest_frame) / length;
  printf("%ld bytes for each link\n", each);
  CHECK(deepest_frame && each <= most);
}

static id link_by_association(id next) {
  id link = objc_alloc(nsobject());
  objc_setAssociatedObject(link, &deaths, next, OBJC_ASSOCIATION_RETAIN_NONATOMIC);
  objc_setAssociatedObject(link, link, (id)nsobject(), OBJC_ASSOCIATION_RETAIN_NONATOMIC);
  objc_release(next);
  return link;
}

TEST(a_chain_of_associations_takes_little_stack) {
  check_stack_for_each_link(link_by_association, 64);
}

/* A block that has captured one object, and takes over the reference to it. */
struct capturing_block {
  void *isa;
  int flags, reserved;
  const void *invoke, *descriptor;
  id captured;
};
static void copy_nothing(void *to IGNORED, void *from IGNORED) {}
static void release_captured(struct capturing_block *block) { objc_release(block->captured); }

static id link_by_block(id next) {
  static const struct {
    size_t reserved, size;
    void (*copy)(void *, void *), (*dispose)(struct capturing_block *);
  } descriptor = {0, sizeof(struct capturing_block), copy_nothing, release_captured};
  const struct capturing_block block = {NULL, 1 << 25, 0, NULL, &descriptor, next};
  return objc_retainBlock((id)&block);
}

TEST(a_chain_of_blocks_takes_little_stack) { check_stack_for_each_link(link_by_block, 16); }

TEST(many_objects_in_one_pool) {
  const int count = 10000000 / DIVISOR;
  Class cls = make_class(nsobject(), "Counted");
  ADD_METHOD(cls, "dealloc", count_death);
  const long long before = bytes_in_use();
  void *pool = objc_autoreleasePoolPush();
  for (int index = 0; index < count; ++index)
    objc_autorelease(objc_alloc(cls));
  CHECK_EQUAL(deaths, 0);
  check_growth(before, count, 48);
  objc_autoreleasePoolPop(pool);
  CHECK_EQUAL(deaths, count);
  /* The stack keeps room for the next pool. */
  check_growth(before, 1, 2 << 20);
}

TEST(swizzling_leaves_memory_flat) {
  const int count = 1000000 / DIVISOR;
  Class base = make_class(nsobject(), "Base");
  id object = objc_alloc(make_class(base, "Heir"));
  const long long before = bytes_in_use();
  for (int index = 0; index < count; ++index) {
    class_replaceMethod(base, NAMED("number"), MINIOBJC_IMP(index % 2 ? two : one), "q@:");
    CHECK_EQUAL(SEND(long, object, "number"), 1 + index % 2);
  }
  check_growth(before, count, 0);
  objc_release(object);
}

TEST(disposing_of_classes_leaves_memory_flat) {
  const int count = 100000 / DIVISOR;
  const long long before = bytes_in_use();
  for (int index = 0; index < count; ++index) {
    Class cls = begin_class(nsobject(), numbered("Passing", index));
    CHECK(class_addIvar(cls, "field", 8, 3, "q") && class_addProperty(cls, "field", NULL, 0));
    CHECK(class_addMethod(cls, NAMED("number"), MINIOBJC_IMP(one), "q@:"));
    objc_registerClassPair(cls);
    id object = objc_alloc(objc_getClass(numbered("Passing", index)));
    objc_setAssociatedObject((id)cls, &deaths, object, OBJC_ASSOCIATION_ASSIGN);
    CHECK_EQUAL(SEND(long, object, "number"), 1);
    objc_release(object);
    objc_disposeClassPair(cls);
  }
  check_growth(before, count, 0);
}

static void use_each_per_thread_record(int index IGNORED) {
  id object = objc_autorelease(objc_alloc(nsobject()));
  objc_sync_enter(object);
  objc_sync_exit(object);
}

TEST(threads_that_come_and_go_leave_memory_flat) {
  const int count = 2000 / DIVISOR;
  run_threads(1, use_each_per_thread_record);
  const long long before = bytes_in_use();
  for (int index = 0; index < count; ++index)
    run_threads(1, use_each_per_thread_record);
  check_growth(before, count, 0);
}
