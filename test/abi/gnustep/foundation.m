// Needs: blocks
// Flags: -Wno-objc-missing-super-calls -Wno-deprecated-objc-isa-usage
// A small Foundation that uses the runtime the way GNUstep Base does.
#include "check.h"

#include <miniobjc/zone.h>
#include <objc/blocks_private.h>
#include <objc/hooks.h>
#include <objc/objc-arc.h>
#include <objc/runtime.h>

#include <stdlib.h>
#include <string.h>

static int deaths, allocs, initializations;
static bool keepsMemory;

@protocol Marked
@end

OBJC_ROOT_CLASS
@interface NSObject <Marked> {
@public
  Class isa;
}
@end
@implementation NSObject
+ (void)load {
  objc_create_block_classes_as_subclasses_of(self);
}
+ (void)initialize {
  ++initializations;
}
+ (void)_TrivialAllocInit {
}
- (void)_ARCCompliantRetainRelease {
}
+ (Class)class {
  return self;
}
+ (id)alloc {
  ++allocs;
  return class_createInstance(self, 0);
}
+ (id)new {
  return class_createInstance(self, 0);
}
- (id)retain {
  return objc_retain_fast_np(self);
}
- (oneway void)release {
  objc_release_fast_np(self);
}
- (void)dealloc {
  __atomic_fetch_add(&deaths, 1, __ATOMIC_RELAXED);
  if (!keepsMemory)
    object_dispose(self);
}
- (int)answer {
  return 42;
}
@end

@interface NSConstantString : NSObject {
  unsigned flags, length, size, hash;
  const char *text;
}
@end
@implementation NSConstantString
@end

@interface NSAutoreleasePool : NSObject
@end
@implementation NSAutoreleasePool
- (void)_ARCCompatibleAutoreleasePool {
}
@end

OBJC_ROOT_CLASS
@interface NSZombie {
  Class isa;
}
@end
@implementation NSZombie
@end

@interface Thing : NSObject {
@public
  unsigned short first;
  unsigned low : 1, high : 12, next : 3;
  unsigned last;
  struct {
    long x, y;
  } point;
}
@end
@implementation Thing
- (int)original {
  return 1;
}
@end

@implementation Thing (Later)
#pragma clang diagnostic ignored "-Wobjc-protocol-method-implementation"
- (int)original {
  return 2;
}
- (void)extra {
}
@end

static int seven(void) { return 7; }
static int eight(void) { return 8; }

static id loaded(id *location) {
  id object = objc_loadWeakRetained(location);
  objc_release(object);
  return object;
}

TEST(the_fast_calls_count_and_deallocate) {
  id object = [Thing new];
  CHECK(objc_retain_fast_np(object) == object);
  CHECK_EQUAL(object_getRetainCount_np(object), 2);
  CHECK(!objc_delete_weak_refs(object));
  objc_release_fast_np(object);
  CHECK_EQUAL(deaths, 0);
  objc_release_fast_np(object);
  CHECK_EQUAL(deaths, 1);
}

TEST(release_without_destroy_clears_weak_references_and_leaves_dealloc_to_the_caller) {
  id object = objc_retain([Thing new]), weak;
  objc_initWeak(&weak, object);
  CHECK(!objc_release_fast_no_destroy_np(object));
  CHECK(objc_release_fast_no_destroy_np(object));
  CHECK_EQUAL(object_getRetainCount_np(object), 0);
  CHECK(!loaded(&weak));
  CHECK_EQUAL(deaths, 0);
  [object dealloc];
}

TEST(literals_are_never_counted) {
  id literal = @"too long for a tagged pointer", weak;
  objc_release(literal);
  objc_release_fast_np(literal);
  CHECK_EQUAL(deaths, 0);
  objc_initWeak(&weak, literal);
  CHECK(weak == literal);
}

TEST(a_marked_class_is_spared_even_the_first_alloc) {
  objc_release(objc_alloc_init(objc_getClass("Thing")));
  CHECK_EQUAL(allocs, 0);
  CHECK_EQUAL(initializations, 2);
}

TEST(a_weak_reference_may_be_moved_bytewise) {
  id object = [Thing new], from, to;
  objc_initWeak(&from, object);
  to = from;
  from = (id)&from;
  CHECK(loaded(&to) == object);
  objc_release(object);
  CHECK(from == (id)&from);
  CHECK(!loaded(&to));
  CHECK(!to);
}

TEST(a_copy_of_an_ended_weak_reference_reads_nil) {
  id object = [Thing new], weak, copy;
  objc_initWeak(&weak, object);
  copy = weak;
  objc_destroyWeak(&weak);
  objc_initWeak(&weak, object);
  CHECK(!loaded(&copy));
  CHECK(loaded(&weak) == object);
  objc_moveWeak(&copy, &weak);
  CHECK(!weak && loaded(&copy) == object);
  objc_release(object);
}

static id sharedWeak;
static void storeAndLoad(int index) {
  (void)index;
  for (int round = 0; round < 5000; ++round) {
    id object = [Thing new];
    objc_storeWeak(&sharedWeak, object);
    id seen = objc_loadWeakRetained(&sharedWeak);
    CHECK(!seen || [seen answer] == 42);
    objc_release(seen);
    objc_release(object);
  }
}

TEST(threads_may_share_a_movable_weak_reference) {
  run_threads(4, storeAndLoad);
  CHECK_EQUAL(deaths, 20000);
  CHECK(!loaded(&sharedWeak));
}

TEST(weak_references_end_even_if_dealloc_keeps_the_memory) {
  id object = [Thing new], weak;
  objc_initWeak(&weak, object);
  keepsMemory = true;
  objc_release(object);
  ((uintptr_t *)object)[-1] = 0;
  CHECK(!loaded(&weak));
  object_dispose(object);
}

TEST(pools_are_counted_and_a_token_may_be_popped_twice) {
  void *pool = objc_autoreleasePoolPush();
  id object = objc_autorelease([Thing new]);
  objc_retainAutorelease(object);
  objc_autorelease([Thing new]);
  CHECK_EQUAL(objc_arc_autorelease_count_np(), 3);
  CHECK_EQUAL(objc_arc_autorelease_count_for_object_np(object), 2);
  objc_autoreleasePoolPop(pool);
  objc_autorelease([Thing new]);
  objc_autoreleasePoolPop(pool);
  CHECK_EQUAL(deaths, 3);
}

TEST(blocks_and_protocols_inherit_from_the_foundations_root) {
  id captured = [Thing new];
  id block = _Block_copy(^{
    [captured answer];
  });
  objc_release(captured);
  CHECK_EQUAL([block answer], 42);
  CHECK(class_conformsToProtocol(object_getClass(block), @protocol(Marked)));
  CHECK(_Block_tryRetain(block) && !_Block_isDeallocating(block));
  [block release];
  [block release];
  CHECK_EQUAL(deaths, 1);

  id protocol = @protocol(Marked);
  CHECK_EQUAL([protocol answer], 42);
  [protocol release];
  CHECK_EQUAL(deaths, 1);
  CHECK(!objc_create_block_classes_as_subclasses_of([Thing class]));
}

TEST(conformance_is_inherited) {
  CHECK(class_conformsToProtocol([Thing class], @protocol(Marked)));
}

TEST(hidden_methods_are_listed_last) {
  unsigned count = 0;
  Method *methods = class_copyMethodList([Thing class], &count);
  CHECK_EQUAL(count, 3);
  CHECK_EQUAL(((int (*)(void))(void *)method_getImplementation(methods[2]))(), 1);
  free(methods);
}

TEST(ivars_are_reached_by_address_and_a_bit_field_has_room_for_its_type) {
  Thing *thing = [Thing new];
  long point[] = {3, 4};
  void *address = NULL;
  object_setInstanceVariable(thing, "point", point);
  object_getInstanceVariable(thing, "point", &address);
  CHECK(address == &thing->point && thing->point.y == 4);
  CHECK_EQUAL((uintptr_t)address % _Alignof(long), 0);

  thing->low = 1, thing->high = 0xabc, thing->next = 5, thing->last = 9;
  CHECK(thing->low == 1 && thing->high == 0xabc && thing->next == 5);
  unsigned ones = ~0U;
  object_setInstanceVariable(thing, "next", &ones);
  CHECK_EQUAL(thing->last, 9);
  objc_release(thing);
}

TEST(an_objects_own_methods_are_in_a_hidden_subclass_that_dies_with_it) {
  Thing *one = [Thing new], *other = [Thing new];
  const int initialized = initializations;
  CHECK(object_addMethod_np(one, @selector(answer), MINIOBJC_IMP(seven), "i@:"));
  CHECK(!object_addMethod_np(one, @selector(answer), MINIOBJC_IMP(eight), "i@:"));
  CHECK([one answer] == 7 && [other answer] == 42);
  CHECK(object_getClass(one) == [Thing class] && class_getSuperclass(one->isa) == [Thing class]);
  CHECK_EQUAL(initializations, initialized);
  CHECK(object_replaceMethod_np(one, @selector(answer), MINIOBJC_IMP(eight), "i@:") ==
        MINIOBJC_IMP(seven));
  CHECK_EQUAL([one answer], 8);
  objc_destructInstance(one);
  CHECK(one->isa == [Thing class]);
  objc_release(one);
  objc_release(other);
  CHECK(!object_addMethod_np(@"too long for a tagged pointer", @selector(answer),
                             MINIOBJC_IMP(seven), "i@:"));
}

TEST(a_clone_follows_its_prototype_and_keeps_it_alive) {
  id prototype = [Thing new], clone = object_clone_np(prototype);
  object_addMethod_np(prototype, @selector(answer), MINIOBJC_IMP(seven), "i@:");
  CHECK(object_getPrototype_np(clone) == prototype && !object_getPrototype_np(prototype));
  objc_release(prototype);
  CHECK_EQUAL([clone answer], 7);
  CHECK_EQUAL(deaths, 0);
  objc_release(clone);
  CHECK_EQUAL(deaths, 2);
}

TEST(a_clone_has_the_associations_that_it_does_not_set_itself) {
  static char key;
  id prototype = [Thing new], clone = object_clone_np(prototype), last = object_clone_np(clone);
  CHECK(!objc_getAssociatedObject(last, &key));
  objc_setAssociatedObject(prototype, &key, prototype, OBJC_ASSOCIATION_ASSIGN);
  CHECK(objc_getAssociatedObject(last, &key) == prototype);
  objc_setAssociatedObject(clone, &key, clone, OBJC_ASSOCIATION_ASSIGN);
  CHECK(objc_getAssociatedObject(last, &key) == clone);
  CHECK(objc_getAssociatedObject(prototype, &key) == prototype);
  objc_release(prototype), objc_release(clone), objc_release(last);
}

@interface Zoned : NSObject
@property(copy) id atomic;
@property(copy, nonatomic) id nonatomic;
@end
@implementation Zoned
- (id)copyWithZone:(void *)zone {
  return zone ? nil : [Zoned new];
}
@end

@interface Copied : Zoned
@end
@implementation Copied
- (id)copy {
  return [Copied new];
}
@end

TEST(a_copy_setter_sends_copy_unless_the_value_has_only_copy_with_zone) {
  Zoned *owner = [Zoned new], *value = [Copied new];
  owner.atomic = owner.nonatomic = value;
  CHECK(owner.nonatomic != value && object_getClass(owner.nonatomic) == [Copied class]);
  @autoreleasepool {
    CHECK(object_getClass(owner.atomic) == [Copied class]);
  }
  owner.nonatomic = owner;
  CHECK(owner.nonatomic != owner && object_getClass(owner.nonatomic) == [Zoned class]);
  owner.atomic = owner.nonatomic = nil;
  objc_release(owner), objc_release(value);
}

TEST(object_copy_takes_the_whole_size) {
  const size_t size = class_getInstanceSize([Thing class]);
  Thing *thing = class_createInstance([Thing class], 8);
  thing->last = 5;
  strcpy(object_getIndexedIvars(thing), "extras!");
  Thing *whole = object_copy(thing, size + 8), *plain = object_copy(thing, 0);
  CHECK(whole->last == 5 && plain->last == 5);
  CHECK_TEXT(object_getIndexedIvars(whole), "extras!");
  CHECK_EQUAL(miniobjc_allocated_size(whole), miniobjc_allocated_size(thing));
  objc_release(thing), objc_release(whole), objc_release(plain);
}

static int forwards;
static IMP forwardToSeven(id receiver, SEL selector) {
  (void)receiver, (void)selector;
  ++forwards;
  return MINIOBJC_IMP(seven);
}
static id proxyTarget;
static id lookUpProxy(id receiver, SEL selector) {
  (void)receiver, (void)selector;
  return proxyTarget;
}
static struct objc_slot *slotOfEight(id receiver, SEL selector) {
  (void)receiver, (void)selector;
  static struct objc_slot slot;
  slot.method = MINIOBJC_IMP(eight);
  return &slot;
}

TEST(a_zombie_hears_of_a_release) {
  id object = [Thing new];
  object_setClass(object, objc_getClass("NSZombie"));
  __objc_msg_forward2 = forwardToSeven;
  objc_release(object);
  CHECK_EQUAL(forwards, 1);
  object_dispose(object);
}

TEST(forwarding_hooks_are_asked_in_order_and_never_cached) {
  id plain = [NSObject new];
  __objc_msg_forward3 = slotOfEight;
  CHECK_EQUAL([plain original], 8);
  __objc_msg_forward2 = forwardToSeven;
  CHECK_EQUAL([plain original] + [plain original], 14);
  CHECK_EQUAL(forwards, 2);
  objc_proxy_lookup = lookUpProxy;
  proxyTarget = [Thing new];
  CHECK_EQUAL([plain original], 2);
  proxyTarget = (objc_release(proxyTarget), plain);
  CHECK_EQUAL([plain original], 7);
  objc_release(plain);
}

TEST(a_slot_lookup_replaces_a_proxy_with_its_target) {
  id proxy = [NSObject new], receiver = proxy;
  objc_proxy_lookup = lookUpProxy;
  proxyTarget = [Thing new];
  IMP imp = objc_msg_lookup_sender(&receiver, @selector(original), nil)->method;
  CHECK(receiver == proxyTarget);
  CHECK(imp == class_getMethodImplementation([Thing class], @selector(original)));
  objc_release(proxy), objc_release(proxyTarget);
}

TEST(the_name_of_a_compiled_method_carries_its_types) {
  SEL name = method_getName(class_getInstanceMethod([Thing class], @selector(extra)));
  CHECK(sel_isEqual(name, @selector(extra)));
  CHECK_TEXT(sel_getType_np(name), "v16@0:8");
}
