// NSObject's methods, and counting by hand.
#include "events.h"

#include <miniobjc/zone.h>
#include <objc/NSObject.h>
#include <objc/objc-arc.h>
#include <objc/runtime.h>

#include <stdlib.h>

#include <stdio.h>

@protocol Living <NSObject>
@end
@protocol Flying
@end

@interface Animal : NSObject <Living>
+ (id)first:(id)first second:(id)second;
- (id)echo:(id)object;
@end

@implementation Animal
+ (id)first:(id)first second:(id)second {
  return first ? second : nil;
}
- (id)echo:(id)object {
  return object;
}
- (id)copyWithZone:(NSZone *)zone {
  log_event("copy");
  return [[[self class] allocWithZone:zone] init];
}
- (id)mutableCopyWithZone:(NSZone *)zone {
  log_event("mutableCopy");
  return [[[self class] allocWithZone:zone] init];
}
- (void)dealloc {
  log_event("dealloc");
  [super dealloc];
}
@end

@interface Dog : Animal
@end
@implementation Dog
@end

@interface Impostor : NSObject
@end
@implementation Impostor
- (Class)class {
  return [Dog class];
}
@end

@interface Singleton : NSObject
@end
@implementation Singleton
+ (id)allocWithZone:(NSZone *)zone {
  static id only;
  if (!only)
    only = [super allocWithZone:zone];
  return [only retain];
}
@end

@interface Watched : Animal
@end
@implementation Watched
- (id)retain {
  log_event("retain");
  return [super retain];
}
- (oneway void)release {
  log_event("release");
  [super release];
}
- (id)autorelease {
  log_event("autorelease");
  return [super autorelease];
}
@end

TEST(an_object_lives_until_its_references_are_gone) {
  void *pool = objc_autoreleasePoolPush();
  Dog *dog = [[[Dog alloc] init] autorelease];
  CHECK([dog retainCount] == 1 && [[dog retain] retainCount] == 2);
  objc_autoreleasePoolPop(pool);
  CHECK_EVENTS("");
  [dog release];
  CHECK_EVENTS("dealloc");
}

TEST(overrides_of_counting_see_each_call_once) {
  void *pool = objc_autoreleasePoolPush();
  id object = [Watched new];
  [[object retain] autorelease];
  objc_retainAutorelease(object);
  CHECK_EVENTS("retain autorelease retain autorelease");
  objc_autoreleasePoolPop(pool);
  [object release];
  CHECK_EVENTS("release release release dealloc");
}

@interface Ledger : NSObject
@end
@implementation Ledger
+ (void)initialize {
  log_event("initialize");
}
+ (id)retain {
  log_event("+retain");
  return self;
}
+ (oneway void)release {
  log_event("+release");
}
+ (id)autorelease {
  log_event("+autorelease");
  return [super autorelease];
}
@end

TEST(overrides_of_counting_for_a_class_object_are_called) {
  id cls = (id)objc_getClass("Ledger");
  void *pool = objc_autoreleasePoolPush();
  objc_release(objc_retain(cls));
  CHECK_EVENTS("initialize +retain +release");
  objc_retainAutorelease(cls);
  objc_autoreleasePoolPop(pool);
  CHECK_EVENTS("+retain +autorelease +release");
}

TEST(every_way_to_allocate_honours_alloc_with_zone) {
  id only = [Singleton alloc];
  CHECK([Singleton new] == only && [[Singleton alloc] init] == only);
  CHECK([Singleton allocWithZone:NULL] == only && [only retainCount] == 5);
  CHECK((void *)[only zone] == miniobjc_zone_default());
}

static id stubbed(id self, SEL selector) {
  log_event(sel_getName(selector));
  return self;
}

// Mocking libraries stub class methods in this way.
TEST(new_honours_an_override_in_a_borrowed_metaclass) {
  Class mock = objc_allocateClassPair([Dog class], "Mock", 0);
  objc_registerClassPair(mock);
  [objc_opt_new([Dog class]) release];
  Class own = object_setClass((id)[Dog class], object_getClass((id)mock));
  class_addMethod(object_getClass((id)mock), @selector(new), MINIOBJC_IMP(stubbed), "@@:");
  CHECK(objc_opt_new([Dog class]) == (id)[Dog class] && [Dog new] == (id)[Dog class]);
  object_setClass((id)[Dog class], own);
  [objc_opt_new([Dog class]) release];
  CHECK_EVENTS("dealloc new new dealloc");
}

TEST(identity_is_the_address) {
  id one = [Dog new], other = [Dog new];
  CHECK([one self] == one && [one isEqual:one] && ![one isEqual:other] && ![one isEqual:nil]);
  CHECK([one hash] == (NSUInteger)one && [Dog hash] == (NSUInteger)[Dog class] && ![one isProxy]);
  [one release];
  [other release];
}

static const char *text_of(id string) { return [string UTF8String]; }

TEST(an_object_describes_itself_by_its_class_and_address) {
  void *pool = objc_autoreleasePoolPush();
  Dog *dog = [[Dog new] autorelease];
  char wanted[40];
  snprintf(wanted, sizeof wanted, "<Dog: %p>", (void *)dog);
  CHECK_TEXT(text_of([dog description]), wanted);
  CHECK_TEXT(text_of([dog debugDescription]), wanted);
  CHECK_TEXT(text_of([Dog debugDescription]), "Dog");
  CHECK_TEXT(text_of([(id) @"itself" description]), "itself");
  class_addMethod([Dog class], @selector(description), MINIOBJC_IMP(stubbed), "@@:");
  CHECK((id)[dog debugDescription] == dog);
  objc_autoreleasePoolPop(pool);
}

TEST(a_description_is_a_string_that_dies_with_its_last_reference) {
  Class classes[] = {[Dog class], [Animal class], [Dog class]};
  int index;
  // Each is likely to get the memory of the one before.
  for (index = 0; index < 3; ++index) {
    void *pool = objc_autoreleasePoolPush();
    id string = [(id)[classes[index] description] copy], weak;
    objc_autoreleasePoolPop(pool);
    objc_initWeak(&weak, string);
    CHECK([string isEqual:index == 1 ? (id) @"Animal" : (id) @"Dog"]);
    CHECK_EQUAL([string length], index == 1 ? 6 : 3);
    [string release];
    CHECK(!objc_loadWeak(&weak));
    objc_destroyWeak(&weak);
  }
}

static id made_by_foundation(id self, SEL selector, const char *text) {
  log_event(text);
  return stubbed(self, selector);
}

TEST(a_description_is_an_nsstring_where_there_is_such_a_class) {
  Class string = objc_allocateClassPair([NSObject class], "NSString", 0);
  class_addMethod(object_getClass((id)string), sel_registerName("stringWithUTF8String:"),
                  MINIOBJC_IMP(made_by_foundation), "@@:*");
  objc_registerClassPair(string);
  CHECK((id)[Dog description] == (id)string);
  CHECK_EVENTS("Dog stringWithUTF8String:");
}

TEST(an_instance_knows_its_place_in_the_hierarchy) {
  id dog = [Dog new];
  CHECK([dog class] == objc_getClass("Dog") && [dog superclass] == [Animal class]);
  CHECK([dog isKindOfClass:[Animal class]] && ![dog isKindOfClass:[Watched class]]);
  CHECK([dog isMemberOfClass:[Dog class]] && ![dog isMemberOfClass:[Animal class]]);
  CHECK(![dog isKindOfClass:Nil] && ![dog conformsToProtocol:@protocol(Flying)]);
  CHECK([dog conformsToProtocol:@protocol(Living)] && [dog conformsToProtocol:@protocol(NSObject)]);
  [dog release];
}

TEST(the_compiled_nsobject_protocol_replaces_the_built_in_one) {
  unsigned count = 0;
  free(protocol_copyMethodDescriptionList(@protocol(NSObject), YES, YES, &count));
  CHECK_EQUAL(count, 19);
}

TEST(a_class_is_an_instance_of_its_metaclass) {
  id cls = [Dog class];
  CHECK([cls class] == cls && [cls self] == cls && [Dog superclass] == [Animal class]);
  CHECK(![NSObject superclass] && [Dog conformsToProtocol:@protocol(Living)]);
  CHECK([Dog isSubclassOfClass:[Dog class]] && [Dog isSubclassOfClass:[NSObject class]]);
  CHECK(![Animal isSubclassOfClass:[Dog class]] && [cls isMemberOfClass:object_getClass(cls)]);
  CHECK(![cls isKindOfClass:[Dog class]] && [cls isKindOfClass:[NSObject class]]);
  CHECK([cls copy] == cls && [cls mutableCopy] == cls && [cls retain] == cls);
}

TEST(questions_about_the_class_go_through_an_overridden_class_method) {
  id impostor = [Impostor new];
  CHECK([impostor isKindOfClass:[Animal class]] && [impostor isMemberOfClass:[Dog class]]);
  CHECK([impostor superclass] == [Animal class] && objc_opt_class(impostor) == [Dog class]);
  CHECK([impostor respondsToSelector:@selector(echo:)]);
  CHECK([impostor conformsToProtocol:@protocol(Living)]);
  CHECK_TEXT(object_getClassName(impostor), "Impostor");
  [impostor release];
}

TEST(instance_and_class_methods_are_kept_apart) {
  id dog = [Dog new], cls = [Dog class];
  SEL echo = @selector(echo:), choose = @selector(first:second:);
  CHECK([dog respondsToSelector:echo] && ![dog respondsToSelector:choose]);
  CHECK([cls respondsToSelector:choose] && ![cls respondsToSelector:echo]);
  CHECK([Dog instancesRespondToSelector:echo] && ![dog respondsToSelector:NULL]);
  CHECK([dog methodForSelector:echo] == class_getMethodImplementation([Animal class], echo));
  CHECK([Dog instanceMethodForSelector:echo] == [dog methodForSelector:echo]);
  CHECK([cls methodForSelector:choose] ==
        method_getImplementation(class_getClassMethod(cls, choose)));
  [dog release];
}

TEST(perform_selector_passes_its_objects) {
  id dog = [Dog new], cls = [Dog class];
  CHECK([dog performSelector:@selector(self)] == dog);
  CHECK([dog performSelector:@selector(echo:) withObject:cls] == cls);
  CHECK([cls performSelector:@selector(first:second:) withObject:cls withObject:dog] == dog);
  CHECK_DIES("-[Dog <null selector>]", [dog performSelector:NULL]);
  [dog release];
}

TEST(copy_and_mutable_copy_send_their_zone_forms) {
  id dog = [Dog new];
  [[dog copy] release];
  [[dog mutableCopy] release];
  CHECK_EVENTS("copy dealloc mutableCopy dealloc");
  CHECK_DIES("-[NSObject copyWithZone:]", [[NSObject new] copy]);
  [dog release];
}
