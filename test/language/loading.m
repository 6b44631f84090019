// Classes, categories, protocols and literals, spread over two files.
#include "loading.h"

#include <stdlib.h>
#include <string.h>

static int initializations, initializations_at_load;
static BOOL child_was_visible;

@implementation Parent
+ (void)load {
  log_event("Parent");
  initializations_at_load = initializations;
  child_was_visible = objc_lookUpClass("Child") != Nil;
}
+ (void)initialize {
  ++initializations;
}
- (const char *)name {
  return "parent";
}
- (const char *)origin {
  return "class";
}
@end

@interface Grandchild : Child
@end
@implementation Grandchild
@end

static int crumbs_alive, crumbs_after_autorelease;

@interface Crumb : NSObject
@end
@implementation Crumb
+ (void)load {
  ++crumbs_alive;
  [[self new] autorelease];
  crumbs_after_autorelease = crumbs_alive;
}
- (void)dealloc {
  --crumbs_alive;
  [super dealloc];
}
@end

@compatibility_alias Kid Child;

OBJC_ROOT_CLASS
@interface Root {
  Class isa;
}
- (int)number;
@end
@implementation Root
- (int)number {
  return 3;
}
@end

TEST(load_runs_once_for_a_superclass_then_its_subclass_and_its_category) {
  const char *order = take_events();
#ifdef __clang__
  CHECK_TEXT(order, "Parent Child Parent(Extras)");
#else
  // GCC registers each file on its own.
  CHECK(!strcmp(order, "Parent Child Parent(Extras)") ||
        !strcmp(order, "Parent Parent(Extras) Child"));
#endif
  CHECK(child_was_visible);
}

TEST(what_load_autoreleases_is_released_before_main) {
  CHECK(crumbs_after_autorelease == 1 && crumbs_alive == 0);
}

TEST(load_does_not_set_off_initialize) { CHECK(initializations_at_load + initializations == 0); }

TEST(an_inherited_initialize_runs_for_each_subclass) {
  [Grandchild class];
  CHECK_EQUAL(initializations, 3);
  [Child class];
  CHECK_EQUAL(initializations, 3);
}

TEST(a_subclass_that_came_before_its_superclass_inherits_from_it) {
  take_events();
  Child *child = [Grandchild new];
  CHECK_TEXT([child name], "child");
  CHECK_EVENTS("parent");
  CHECK(class_getSuperclass(objc_getClass("Child")) == [Parent class]);
  [child release];
}

TEST(a_category_adds_methods_and_hides_those_of_its_class) {
  Child *child = [Child new];
  CHECK_EQUAL([Child extra], 7);
  CHECK_TEXT([child origin], "category");
  [child release];

  Method *methods = class_copyMethodList([Parent class], NULL), *method;
  take_events();
  for (method = methods; *method; ++method)
    if (sel_isEqual(method_getName(*method), @selector(origin)))
      log_event(((const char *(*)(id, SEL))(void (*)(void))method_getImplementation(*method))(
          nil, @selector(origin)));
  CHECK_EVENTS("category class");
  free((void *)methods);
}

TEST(a_category_of_nsobject_reaches_instances_classes_and_literals) {
  id object = [Child new];
  CHECK_EQUAL([object everywhere] + [(id)[Child class] everywhere] + [(id) @"a" everywhere], 27);
  [object release];
}

TEST(a_protocol_and_a_selector_are_the_same_in_every_file) {
  CHECK(protocol_isEqual(named_elsewhere(), @protocol(Named)));
  CHECK(protocol_isEqual(objc_getProtocol("Named"), @protocol(Named)));
  CHECK([Child conformsToProtocol:named_elsewhere()]);
  CHECK([(id)named_elsewhere() isEqual:(id) @protocol(Named)]);
  CHECK_TEXT(object_getClassName((id)named_elsewhere()), "Protocol");
  CHECK(sel_isEqual(name_elsewhere(), @selector(name)));
  CHECK(sel_isEqual(sel_registerName("name"), @selector(name)) && sel_isMapped(@selector(name)));
}

TEST(an_alias_names_its_class) {
  CHECK([Kid class] == [Child class]);
#ifdef __OBJC_GNUSTEP_RUNTIME_ABI__
  CHECK(objc_getClass("Kid") == [Child class]);
#endif
}

TEST(a_program_can_have_a_root_class_of_its_own) {
  Class cls = objc_getClass("Root");
  Root *root = class_createInstance(cls, 0);
  CHECK([root number] == 3 && [(id)cls number] == 3 && !class_getSuperclass(cls));
  CHECK(*(Class *)(void *)root == cls);
  object_dispose(root);
}

TEST(literals_are_equal_when_their_text_is) {
  id same = @"the same text in two files";
  CHECK([same isEqual:literal_elsewhere()] && [same hash] == [literal_elsewhere() hash]);
  CHECK(![same isEqual:(id) @"other"] && ![same isEqual:nil] && ![same isEqual:[Child class]]);
  CHECK([same isKindOfClass:[NSObject class]]);
  CHECK([(id) @"a" isKindOfClass:[NSConstantString class]]);
}

TEST(literals_of_every_length_know_their_text) {
  id literals[] = {@"", @"1", @"1234567", @"12345678", @"123456789"};
  const size_t lengths[] = {0, 1, 7, 8, 9};
  int index;
  for (index = 0; index < 5; ++index) {
    CHECK_EQUAL([literals[index] length], lengths[index]);
    CHECK_EQUAL(strlen([literals[index] UTF8String]), lengths[index]);
    CHECK(strncmp([literals[index] UTF8String], "123456789", lengths[index]) == 0);
  }
  CHECK_EQUAL([literals[4] characterAtIndex:8], '9');
  CHECK_DIES("index 9", [literals[4] characterAtIndex:9]);
}

TEST(a_literal_is_its_own_copy_and_is_never_deallocated) {
  id literal = literal_elsewhere();
  CHECK([literal copy] == literal && [literal retain] == literal);
  [literal release];
  [literal release];
  [literal release];
  CHECK_TEXT([literal UTF8String], "the same text in two files");
}
