// On libobjc.so.4, functions mean what they do in GCC's runtime.
#include "root.h"

extern BOOL __objc_responds_to(id object, SEL selector);
extern IMP get_imp(Class cls, SEL selector);
extern IMP method_get_imp(Method method);

@protocol Inner
- (int)inner;
@end
@protocol Outer <Inner>
- (int)outer;
@end

@interface Base : Root {
  int width;
}
@end
@implementation Base
- (int)size {
  return 1;
}
- (void)moveBy:(int)distance to:(id)place {
}
@end

@interface Derived : Base
@end
@implementation Derived
@end

static int two(void) { return 2; }
#define TWO ((IMP)(void (*)(void))two)

@interface Lazy : Root
@end
@implementation Lazy
+ (void)initialize {
  class_addMethod(self, @selector(late), TWO, "i16@0:8");
}
@end

TEST(the_class_list_counts_what_it_stored) {
  Class some[3] = {Nil, Nil, Nil};
  CHECK_EQUAL(objc_getClassList(some, 2), 2);
  CHECK(some[1] && !some[2]);
  CHECK_EQUAL(objc_getClassList(some, 0), 0);
  Class all[100];
  CHECK(objc_getClassList(NULL, 0) > 3);
  CHECK_EQUAL(objc_getClassList(all, 100), objc_getClassList(NULL, 0));
}

TEST(a_selector_from_a_string_is_the_first_one_compiled) {
  CHECK(sel_registerName("size") == @selector(size));
  CHECK(sel_getUid("neverDefined:") == @selector(neverDefined:));
  CHECK(sel_registerName("unseen") == sel_registerName("unseen"));
  CHECK(!sel_registerName(NULL));
}

TEST(typed_selectors_that_differ_in_offsets_alone_are_one) {
  SEL selector = sel_registerTypedName("measure", "i16@0:8");
  CHECK(sel_registerTypedName("measure", "i8@0:4") == selector);
  CHECK(sel_registerTypedName("measure", "f16@0:8") != selector);
}

TEST(an_added_method_has_a_typed_selector) {
  Class base = objc_getClass("Base");
  CHECK(class_addMethod(base, @selector(added), TWO, "i16@0:8"));
  SEL name = method_getName(class_getInstanceMethod(base, @selector(added)));
  CHECK_TEXT(sel_getTypeEncoding(name), "i16@0:8");
}

TEST(replacing_an_inherited_method_changes_the_superclass) {
  IMP old = get_imp(objc_getClass("Base"), @selector(size));
  CHECK(method_get_imp(class_getInstanceMethod(objc_getClass("Base"), @selector(size))) == old);
  CHECK(class_replaceMethod(objc_getClass("Derived"), @selector(size), TWO, "i16@0:8") == old);
  CHECK_EQUAL([[Base new] size], 2);
  CHECK(!class_replaceMethod(objc_getClass("Derived"), @selector(fresh), TWO, "i16@0:8"));
  CHECK(class_respondsToSelector(objc_getClass("Derived"), @selector(fresh)));
  CHECK(!class_respondsToSelector(objc_getClass("Base"), @selector(fresh)));
}

TEST(a_registered_class_outlives_its_disposal) {
  Class made = objc_allocateClassPair(objc_getClass("Base"), "Made", 0);
  objc_disposeClassPair(made);
  made = objc_allocateClassPair(objc_getClass("Base"), "Made", 0);
  objc_registerClassPair(made);
  Base *instance = class_createInstance(made, 0);
  objc_disposeClassPair(made);
  CHECK(objc_getClass("Made") == made);
  CHECK_EQUAL([instance size], 1);
}

TEST(an_ivar_needs_a_size_and_a_name_that_is_not_inherited) {
  Class made = objc_allocateClassPair(objc_getClass("Base"), "Made", 0);
  CHECK(!class_addIvar(made, "width", sizeof(int), 2, "i"));
  CHECK(!class_addIvar(made, "empty", 0, 2, "i"));
  CHECK(!class_addIvar(made, "", sizeof(int), 2, "i"));
  CHECK(class_addIvar(made, "height", sizeof(int), 2, "i"));
}

TEST(a_methods_types_come_with_their_offsets) {
  Method method = class_getInstanceMethod(objc_getClass("Base"), @selector(moveBy:to:));
  CHECK_TEXT(method_copyReturnType(method), "v28");
  CHECK_TEXT(method_copyArgumentType(method, 2), "i16");
  CHECK(!method_copyArgumentType(method, 4));
  char buffer[6] = "xxxxx";
  method_getArgumentType(method, 3, buffer, 2);
  CHECK_TEXT(buffer, "@2xxx");
  method_getReturnType(method, buffer, 5);
  CHECK(memcmp(buffer, "v28\0\0", 5) == 0);
}

TEST(a_protocol_describes_only_its_own_methods) {
  CHECK(!protocol_getMethodDescription(@protocol(Outer), @selector(inner), YES, YES).name);
  SEL found = protocol_getMethodDescription(@protocol(Outer), @selector(outer), YES, YES).name;
  CHECK(sel_isEqual(found, @selector(outer)));
  CHECK_TEXT(sel_getTypeEncoding(found), "i16@0:8");
}

TEST(only_the_programs_protocols_are_listed) {
  unsigned count = 0;
  Protocol **all = objc_copyProtocolList(&count);
  CHECK_EQUAL(count, 2);
  CHECK(all[0] && all[1] && !all[2]);
  free(all);
}

TEST(protocols_are_objects_of_the_root_class) {
  CHECK(class_getSuperclass(objc_getClass("Protocol")) == objc_getClass("Object"));
  CHECK([(Object *)@protocol(Inner) isEqual:@protocol(Inner)]);
}

TEST(asking_what_a_class_responds_to_initializes_it) {
  CHECK(class_respondsToSelector(objc_getClass("Lazy"), @selector(late)));
}

TEST(asking_what_an_object_responds_to_initializes_its_class) {
  id lazy = class_createInstance(objc_getClass("Lazy"), 0);
  CHECK(__objc_responds_to(lazy, @selector(late)));
  CHECK(!__objc_responds_to(lazy, @selector(size)));
}

TEST(nil_has_a_class_name) { CHECK_TEXT(object_getClassName(nil), "Nil"); }

// The comparison with GCC's runtime sees any warning that these print.
TEST(what_gccs_runtime_ignores_changes_nothing) {
  Class base = objc_getClass("Base");
  objc_disposeClassPair(base);
  class_setIvarLayout(base, (void *)"\x11");
  class_setWeakIvarLayout(base, (void *)"\x11");
  CHECK(!class_getIvarLayout(base) && !class_getWeakIvarLayout(base));
}
