// On libobjc.so.4.6, functions and messages mean what they do in libobjc2.
// Needs: blocks
// Flags: -Wno-overriding-method-mismatch -Wno-mismatched-return-types
#include "check.h"

#include <objc/hooks.h>
#include <objc/objc-arc.h>
#include <objc/runtime-deprecated.h>
#include <objc/runtime.h>
#include <objc/slot.h>

#pragma clang diagnostic ignored "-Wdeprecated-declarations"

__attribute__((objc_root_class))
@interface Root {
  Class isa;
}
@end
@implementation Root
+ (id)new {
  return class_createInstance(self, 0);
}
- (int)value {
  return 1;
}
- (int)weight {
  return 2;
}
- (int)lengthOf:(const char *)text {
  return text ? 3 : 0;
}
@end

@interface Precise : Root
@end
@implementation Precise
- (double)value {
  return 1.5;
}
- (int)lengthOf:(char *)text {
  return text ? 4 : 0;
}
@end

@protocol Doubles
- (double)value;
- (double)weight;
- (long)unknown;
@end
@protocol MoreDoubles <Doubles>
@end

static double half(void) { return 0.5; }
#define HALF ((IMP)(void (*)(void))half)

TEST(methods_of_one_name_with_different_types_both_exist) {
  id precise = [Precise new];
  for (int round = 0; round < 3; ++round) {
    CHECK(class_respondsToSelector(object_getClass(precise), @selector(value)));
    CHECK_EQUAL([(Root *)precise value], 1);
    CHECK([(id<Doubles>)precise value] == 1.5);
  }
  object_dispose(precise);
}

TEST(a_method_whose_types_differ_in_a_qualifier_overrides) {
  Root *precise = [Precise new];
  CHECK_EQUAL([precise lengthOf:"text"], 4);
  object_dispose(precise);
}

TEST(selectors_with_different_types_are_not_equal) {
  SEL whole = sel_registerTypedName_np("size", "i16@0:8");
  CHECK(!sel_isEqual(whole, sel_registerTypedName_np("size", "d16@0:8")));
  CHECK(!sel_isEqual(whole, sel_registerTypedName_np("other", "i16@0:8")));
  CHECK(sel_isEqual(whole, sel_registerName("size")));
  CHECK(sel_isEqual(sel_registerTypedName_np("name", "*16@0:8"),
                    sel_registerTypedName_np("name", "r^c16@0:8")));
}

static IMP mend(Class cls, SEL selector, struct objc_slot2 *found) {
  return found->method ==
                 class_getMethodImplementation(cls, sel_registerName(sel_getName(selector)))
             ? HALF
             : NULL;
}

TEST(the_mismatch_hook_chooses_the_imp_of_a_message_with_other_types) {
  _objc_selector_type_mismatch2 = mend;
  id root = [Root new];
  for (int round = 0; round < 3; ++round) {
    CHECK_EQUAL([(Root *)root weight], 2);
    CHECK([(id<Doubles>)root weight] == 0.5);
  }
  object_dispose(root);
}

static struct objc_slot *mendSlot(Class cls, SEL selector, struct objc_slot *found) {
  CHECK(cls == objc_getClass("Root"));
  CHECK_TEXT(sel_getName(selector), "weight");
  found->method = HALF;
  return found;
}

TEST(the_older_mismatch_hook_is_asked_too) {
  _objc_selector_type_mismatch = mendSlot;
  id<Doubles> root = (id)[Root new];
  CHECK([root weight] == 0.5);
  object_dispose(root);
}

TEST(a_message_that_nothing_handles_returns_zero) {
  id<Doubles> root = (id)[Root new];
  CHECK_EQUAL([root unknown], 0);
  object_dispose(root);
}

static id retainedBlock(int value) {
  return objc_retain((id) ^ { return value; });
}

TEST(retaining_a_stack_block_copies_it) {
  id first = retainedBlock(1), second = retainedBlock(2);
  CHECK_EQUAL(((int (^)(void))first)(), 1);
  CHECK_EQUAL(((int (^)(void))second)(), 2);
  objc_release(first);
  objc_release(second);
}

TEST(an_added_method_has_a_typed_selector) {
  Class root = objc_getClass("Root");
  CHECK(class_addMethod(root, @selector(added), HALF, "d16@0:8"));
  SEL name = method_getName(class_getInstanceMethod(root, @selector(added)));
  CHECK_TEXT(sel_getType_np(name), "d16@0:8");
}

TEST(the_class_list_counts_what_it_stored) {
  Class some[2];
  CHECK_EQUAL(objc_getClassList(some, 2), 2);
  CHECK(objc_getClassList(NULL, 0) > 2);
  CHECK_EQUAL(objc_getClassList(some, 0), objc_getClassList(NULL, 0));
}

TEST(a_missing_class_is_nil_under_the_older_names) {
  CHECK(!objc_get_class("Missing") && !objc_get_meta_class("Missing"));
  CHECK((Class)objc_get_class("Root") == (Class)objc_getClass("Root"));
}

TEST(a_protocol_describes_only_its_own_methods) {
  CHECK(protocol_getMethodDescription(@protocol(Doubles), @selector(value), YES, YES).name);
  CHECK(!protocol_getMethodDescription(@protocol(MoreDoubles), @selector(value), YES, YES).name);
}

TEST(protocols_are_objects_of_the_root_class) {
  CHECK(class_getSuperclass(objc_getClass("Protocol")) == (Class)objc_getClass("Object"));
}
