// Needs: arc blocks
#include "loading.h"
#include "check.h"

#include <objc/runtime.h>

#include <dlfcn.h>
#include <string.h>

static char trail[64];
void note(const char *step) { strncat(trail, step, sizeof trail - strlen(trail) - 1); }

@implementation Base {
  char _secret[13];
}
+ (void)load {
  note("Base ");
}
- (instancetype)init {
  if ((self = [super init]))
    strcpy(_secret, "twelve chars");
  return self;
}
- (int)answer {
  return (int)strlen(_secret);
}
@end

__attribute__((constructor(101))) static void construct(void) {
  note([[Base new] answer] == 12 ? "constructor " : "wrong ");
}

static void *from_plugin(const char *symbol) {
  void *plugin = dlopen(plugin_path("extra"), RTLD_NOW);
  CHECK(plugin && dlsym(plugin, symbol));
  return dlsym(plugin, symbol);
}

TEST(load_runs_before_constructors_and_for_classes_before_categories) {
  from_plugin("plugin_selector");
  CHECK_TEXT(trail, "Base constructor Middle Leaf category ");
}

TEST(selectors_are_equal_as_pointers) {
  CHECK(@selector(answer) == sel_registerName("answer"));
  CHECK(@selector(answer) == ((SEL(*)(void))from_plugin("plugin_selector"))());
  CHECK(@selector
        (answer) == method_getName(class_getInstanceMethod([Base class], @selector(answer))));
}

TEST(a_protocol_is_one_object_in_every_image) {
  Protocol *named = @protocol(Named);
  CHECK(named == objc_getProtocol("Named"));
  CHECK((__bridge void *)named == ((void *(*)(void))from_plugin("plugin_protocol"))());
  CHECK([Base conformsToProtocol:named]);
}

TEST(a_protocol_keeps_each_kind_of_member_apart) {
  Protocol *named = @protocol(Named);
  CHECK_TEXT(protocol_getMethodDescription(named, @selector(name:), YES, YES).types, "@24@0:8@?16");
  CHECK_TEXT(protocol_getMethodDescription(named, @selector(count), YES, NO).types, "i16@0:8");
  CHECK_TEXT(protocol_getMethodDescription(named, @selector(total), NO, NO).types, "q16@0:8");
  CHECK(protocol_getMethodDescription(named, @selector(initial), NO, YES).name);
  CHECK(!protocol_getMethodDescription(named, @selector(initial), YES, YES).name);
  CHECK(protocol_getProperty(named, "rank", YES, YES) &&
        !protocol_getProperty(named, "rank", YES, NO));
  CHECK(protocol_getProperty(named, "limit", YES, NO));
}

TEST(a_category_in_a_plugin_extends_classes_that_are_in_use) {
  from_plugin("plugin_selector");
  CHECK(class_getProperty(objc_getMetaClass("Base"), "limit"));
  CHECK(class_getProperty([Base class], "rank") && !class_getProperty([Base class], "limit"));
  CHECK_EQUAL([(Class<Named>)[Base class] count], 1);
  CHECK_EQUAL([(id<Named>)@"literal" initial], 'l');
  CHECK_EQUAL([(Class<Named>)[NSObject class] total], 99);
}

TEST(ivars_slide_past_a_larger_superclass_with_their_alignment_and_ownership) {
  from_plugin("plugin_selector");
  Class leaf = objc_getClass("Leaf");
  Base *object = [leaf new];
  CHECK_EQUAL([object answer], 12 + 3 + 17);
  CHECK(ivar_getOffset(class_getInstanceVariable(leaf, "_low")) >= 8 + 13);
  CHECK_EQUAL(ivar_getOffset(class_getInstanceVariable(leaf, "_aligned")) % 64, 0);
  CHECK_EQUAL((uintptr_t)(__bridge void *)object % 64, 0);

  Ivar strong = class_getInstanceVariable(leaf, "_strong");
  Ivar weak = class_getInstanceVariable(leaf, "_weak");
  __weak id kept, dropped;
  @autoreleasepool {
    id first = [NSObject new], second = [NSObject new], third = [NSObject new];
    object_setIvar(object, strong, kept = first);
    object_setIvar(object, weak, second);
    object_setIvarWithStrongDefault(object, class_getInstanceVariable(leaf, "_unsafe"),
                                    dropped = third);
    CHECK(object_getIvar(object, weak) == second);
  }
  CHECK(kept && !dropped && object_getIvar(object, weak) == nil);
}

__attribute__((weak_import))
@interface Absent : NSObject
@end
@interface Absent (Extension)
@end
@implementation Absent (Extension)
+ (void)load {
  note("wrong ");
}
@end

TEST(a_missing_weakly_imported_class_is_nil_and_catches_nothing) {
  CHECK([Absent class] == Nil && [Absent new] == nil);
  @try {
    @throw [Base new];
  } @catch (Absent *absent) {
    note("wrong ");
  } @catch (NSObject *object) {
    note("caught");
  }
  CHECK_TEXT(trail, "Base constructor caught");
}

TEST(the_built_in_classes_have_link_symbols) {
  CHECK([NSObject class] == objc_getClass("NSObject"));
  CHECK([NSConstantString class] == objc_getClass("NSConstantString"));
  CHECK([(id) @"literal" isKindOfClass:[NSConstantString class]]);
}
