// Needs: blocks
// libobjc2's own functions, with no Foundation.
#include "check.h"

#include <objc/NSObject.h>
#include <objc/blocks_runtime.h>
#include <objc/capabilities.h>
#include <objc/hooks.h>
#include <objc/objc-auto.h>
#include <objc/runtime.h>

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

OBJC_REQUIRE_CAPABILITY(OBJC_CAP_ARC)

@protocol Keeper
- (void)keep:(NSObject *)object;
@end

static int initializations;

@interface Base : NSObject
@end
@implementation Base
+ (void)initialize {
  ++initializations;
}
- (int)number {
  return 1;
}
@end

@interface Derived : Base
@end
@implementation Derived
@end
@compatibility_alias Heir Derived;

static int two(void) { return 2; }

TEST(a_name_has_one_encoding_unless_its_uses_disagree) {
  CHECK_EQUAL(sel_copyTypes_np("typed:", NULL, 0), 0);
  SEL typed = sel_registerTypedName_np("typed:", "v20@0:8i16");
  CHECK_TEXT(sel_getType_np(typed), "v20@0:8i16");
  CHECK(sel_isEqual(typed, sel_registerName("typed:")));
  CHECK(!sel_getType_np(sel_registerName("typed:")));
  sel_registerTypedName_np("typed:", "Vv@:i");
  CHECK_EQUAL(sel_copyTypes_np("typed:", NULL, 0), 1);

  sel_registerTypedName_np("typed:", "v@:d");
  const char *types[2] = {NULL, NULL};
  CHECK(sel_copyTypes_np("typed:", types, 1) > 1);
  CHECK_TEXT(types[0], "v20@0:8i16");
  CHECK(!types[1]);
  SEL selectors[2] = {NULL, NULL};
  CHECK(sel_copyTypedSelectors_np("typed:", selectors, 1) > 1);
  CHECK(selectors[0] == typed && !selectors[1]);
}

TEST(an_added_method_has_a_typed_selector) {
  class_addMethod([Base class], @selector(two), MINIOBJC_IMP(two), "i@:");
  Method method = class_getInstanceMethod([Base class], @selector(two));
  CHECK_TEXT(sel_getType_np(method_getTypedSelector_np(method)), "i@:");
}

TEST(a_protocol_keeps_the_classes_of_its_arguments) {
  CHECK_TEXT(_protocol_getMethodTypeEncoding(@protocol(Keeper), @selector(keep:), YES, YES),
             "v24@0:8@\"NSObject\"16");
  CHECK(!_protocol_getMethodTypeEncoding(@protocol(Keeper), @selector(keep:), NO, YES));
}

TEST(a_slot_is_a_method_whose_version_lasts_until_methods_change) {
  Class cls = objc_getClass("Derived");
  uint64_t version = 0;
  struct objc_slot2 *slot = objc_get_slot2(cls, @selector(number), &version);
  CHECK((Method)slot == class_getInstanceMethod(cls, @selector(number)));
  CHECK(version && version == objc_method_cache_version);
  CHECK_TEXT(objc_get_slot(cls, @selector(number))->types, "i16@0:8");
  CHECK(!objc_get_slot(cls, @selector(two)));
  CHECK_EQUAL(initializations, 0);
  class_addMethod(cls, @selector(number), MINIOBJC_IMP(two), "i@:");
  CHECK(version != objc_method_cache_version);
}

TEST(slot_lookups_find_what_a_message_would) {
  id object = [Derived new], nobody = nil;
  SEL number = @selector(number);
  IMP inherited = class_getMethodImplementation([Base class], number), own = MINIOBJC_IMP(two);
  class_addMethod([Derived class], number, own, "i@:");
  uint64_t version = 0;
  CHECK(objc_msg_lookup2(&object, number) == own);
  CHECK(objc_msg_lookup_sender(&object, number, nil)->method == own);
  CHECK(objc_slot_lookup_version(&object, number, &version)->method == own && version);
  CHECK(objc_slot_lookup_version(&object, @selector(two), &version)->method && !version);
  CHECK(!objc_slot_lookup_version(&nobody, number, NULL)->method(nil, number));
  struct objc_super above = {object, [Base class]};
  CHECK(objc_slot_lookup_super(&above, number)->method == inherited);
  CHECK(objc_slot_lookup_super2(&above, number)->method == inherited);
  [object release];
}

TEST(an_instance_of_the_built_in_root_keeps_its_class_with_methods_of_its_own) {
  Derived *object = [[Derived new] retain];
  CHECK(object_addMethod_np(object, @selector(number), MINIOBJC_IMP(two), "i@:"));
  CHECK([object number] == 2 && [object retainCount] == 2);
  CHECK([object class] == [Derived class] && objc_opt_class(object) == [Derived class]);
  [object release];
  [object release];
}

TEST(aliases_find_their_class) {
  CHECK(objc_getClass("Heir") == [Derived class] && alias_getClass("Heir") == [Derived class]);
  CHECK(!alias_getClass("Derived"));
  CHECK(class_registerAlias_np([Base class], "Parent") && objc_get_class("Parent") == [Base class]);
  CHECK(!class_registerAlias_np([Base class], "Heir"));
}

static Class alwaysBase(const char *name) { return *name ? [Base class] : Nil; }

TEST(the_lookup_hook_supplies_unknown_classes) {
  CHECK(!objc_lookup_class("Unknown"));
  CHECK_DIES("Unknown", objc_get_class("Unknown"));
  _objc_lookup_class = alwaysBase;
  CHECK(objc_getClass("Unknown") == [Base class] && !objc_lookUpClass("Unknown"));
}

TEST(next_class_visits_every_class) {
  int count = 0;
  for (void *state = NULL; objc_next_class(&state);)
    ++count;
  CHECK_EQUAL(count, objc_getClassList(NULL, 0));
}

TEST(a_tag_takes_one_class) {
  CHECK(objc_registerSmallObjectClass_np([Base class], 3));
  CHECK_EQUAL([(id)(uintptr_t)0x13 number], 1);
  CHECK(!objc_registerSmallObjectClass_np([Derived class], 3));
  CHECK(!objc_registerSmallObjectClass_np([Derived class], 0x100000001));
}

TEST(a_class_can_be_initialized_with_no_message) {
  objc_send_initialize(objc_getClass("Base"));
  objc_send_initialize(objc_getClass("Base"));
  CHECK_EQUAL(initializations, 1);
}

TEST(a_new_superclass_of_an_initialized_class_is_initialized) {
  Class cls = objc_allocateClassPair([NSObject class], "Moved", 0);
  objc_registerClassPair(cls);
  [cls class];
  class_setSuperclass(cls, objc_getClass("Base"));
  CHECK_EQUAL(initializations, 1);
}

TEST(a_blocks_signature_becomes_a_methods) {
  char *types = block_copyIMPTypeEncoding_np(^(NSObject *self, double scale) {
    return self ? scale : 0;
  });
  CHECK_TEXT(types, "d24@0:8d16");
  free(types);
  id noReceiver = ^(int number) {
    return number;
  };
  CHECK_TEXT(block_getType_np(noReceiver), "i12@?0i8");
  CHECK(_Block_has_signature(noReceiver) && !block_copyIMPTypeEncoding_np(noReceiver));
}

id objc_assign_global(id value, id *location);

TEST(what_is_absent_says_so) {
  CHECK(!objc_test_capability(OBJC_CAP_GARBAGE_COLLECTION) && !objc_collectingEnabled());
  CHECK(!objc_test_capability(OBJC_CAP_TRACING) && !objc_test_capability(-1));
  CHECK_EQUAL(objc_registerTracingHook(@selector(number), NULL), ENOTSUP);
  id global;
  CHECK_DIES("objc_assign_global needs garbage collection", objc_assign_global(nil, &global));
}
