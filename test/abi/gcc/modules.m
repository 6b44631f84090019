#import "modules.h"

#include "events.h"

#include <objc/runtime.h>

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

// Its test moves it below a larger class, as if Animal had since gained more ivars.
@interface Stale : Animal {
  char mood;
}
@end
@implementation Stale
@end

TEST(load_waits_for_missing_superclasses_then_runs_from_the_root_down) {
  CHECK_EVENTS("Animal Dog Puppy Manners");
}

TEST(a_class_and_a_category_that_came_before_their_class_work) {
  Puppy *puppy = [Puppy new];
  CHECK_TEXT([puppy name], "dog");
  CHECK_TEXT([puppy inheritedName], "animal");
  CHECK_EQUAL([Puppy greetings], 3);
  [puppy release];
}

TEST(an_instance_below_the_built_in_root_has_a_raw_isa_and_is_counted) {
  Puppy *puppy = [[Puppy new] retain];
  CHECK(*(Class *)puppy == [Puppy class]);
  CHECK_EQUAL([puppy retainCount], 2);
  [puppy release];
  id weak = nil;
  objc_storeWeak(&weak, puppy);
  [puppy release];
  CHECK(objc_loadWeak(&weak) == nil);
}

TEST(ivars_stay_where_the_compiler_put_them) {
  Dog *dog = [Dog new];
  CHECK_EQUAL(ivar_getOffset(class_getInstanceVariable([Dog class], "tricks")),
              &dog->tricks - (char *)dog);
  CHECK_EQUAL(ivar_getOffset(class_getInstanceVariable([Puppy class], "weight")),
              (char *)&dog->weight - (char *)dog);
  CHECK_EQUAL(class_getInstanceSize([Puppy class]), (char *)(&dog->weight + 1) - (char *)dog);
  [dog release];
}

TEST(ivars_that_overlap_a_superclass_that_gcc_did_not_compile_are_reported) {
  Class grown = objc_allocateClassPair([Animal class], "Grown", 0);
  class_addIvar(grown, "more", sizeof(long), 3, "l");
  objc_registerClassPair(grown);
  ((Class *)objc_getClass("Stale"))[1] = grown;
  CHECK_WARNS("ivars of class Stale overlap those of Grown", [Stale class]);
}

TEST(the_copies_of_a_protocol_in_each_module_are_one_protocol) {
  CHECK(protocol_isEqual(greeter_of_another_module(), @protocol(Greeter)));
  CHECK(protocol_isEqual(objc_getProtocol("Greeter"), @protocol(Greeter)));
  CHECK(protocol_conformsToProtocol(@protocol(Greeter), @protocol(Named)));
  CHECK([Puppy conformsToProtocol:@protocol(Greeter)]);
  CHECK(![Animal conformsToProtocol:@protocol(Greeter)]);
  CHECK(protocol_getMethodDescription(@protocol(Greeter), @selector(greetings), YES, NO).name);
}

TEST(literals_are_instances_of_the_class_that_the_flag_names) {
  CHECK_TEXT(object_getClassName(@"text"), "NSConstantString");
  CHECK_TEXT([(id) @"text" UTF8String], "text");
}

TEST(a_foundation_that_is_opened_later_takes_the_name_and_keeps_its_subclasses) {
  Class builtIn = [NSObject class];
  CHECK(dlopen(plugin_path("foundation"), RTLD_NOW));
  Class root = objc_getClass("NSObject");
  CHECK(root != builtIn && class_getClassMethod(root, sel_registerName("origin")));
  CHECK(class_getSuperclass(objc_getClass("NSThing")) == root);
  CHECK(objc_get_class("NSObject") == root);
  CHECK(class_getSuperclass([Animal class]) == builtIn);
}

TEST(a_name_in_a_buffer_is_read_again_each_time) {
  static char name[8];
  CHECK(objc_get_class(strcpy(name, "Dog")) == [Dog class]);
  CHECK(objc_get_class(strcpy(name, "Puppy")) == [Puppy class]);
  CHECK(objc_get_meta_class("Dog") == object_getClass((id)[Dog class]));
  CHECK_DIES("class Cat is required", objc_get_class(strcpy(name, "Cat")));
}
