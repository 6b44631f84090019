// Reflection over what the compiler emitted.
// GCC warns of an unused parameter in its own setters.
// Flags: -Wno-unused-parameter
#include "events.h"

#include <objc/NSObject.h>
#include <objc/runtime.h>

#include <stdlib.h>

@protocol Inner
- (int)inner;
@end

@protocol Outer <Inner>
+ (void)prepare;
@property(readonly) int size;
@optional
- (void)perhaps:(double)amount;
@end

@protocol Added
@end

@interface Item : NSObject <Outer> {
@public
  int size;
  id label;
  double weights[2];
}
@property(nonatomic, copy, getter=text) id label;
@end

@implementation Item
@synthesize size, label;
+ (void)prepare {
}
- (int)inner {
  return 1;
}
@end

@interface Item (More) <Added>
@property(readonly) long more;
@end

@implementation Item (More)
- (long)more {
  return 2;
}
@end

TEST(ivars_are_listed_in_order_with_their_types) {
  unsigned count = 0, index;
  Ivar *ivars = class_copyIvarList(objc_getClass("Item"), &count);
  for (index = 0; index < count; ++index) {
    log_event(ivar_getName(ivars[index]));
    log_event(ivar_getTypeEncoding(ivars[index]));
  }
  CHECK_EVENTS("size i label @ weights [2d]");
  free((void *)ivars);
}

TEST(an_ivar_compiled_without_arc_is_written_unretained) {
  Item *item = [Item new];
  Ivar ivar = class_getInstanceVariable([Item class], "label");
  object_setIvar(item, ivar, item);
  CHECK(item->label == item && object_getIvar(item, ivar) == item && [item retainCount] == 1);
  [item release];
}

TEST(methods_of_the_class_and_its_categories_are_listed_with_their_types) {
  Class cls = objc_getClass("Item");
  unsigned count = 0;
  Method *methods = class_copyMethodList(object_getClass(cls), &count);
  CHECK(count == 1 && sel_isEqual(method_getName(methods[0]), @selector(prepare)));
  free((void *)methods);
  free((void *)class_copyMethodList(cls, &count));
  CHECK_EQUAL(count, 5);
  CHECK_TEXT(method_getTypeEncoding(class_getInstanceMethod(cls, @selector(inner))), "i16@0:8");
  CHECK_TEXT(method_getTypeEncoding(class_getInstanceMethod(cls, @selector(setLabel:))),
             "v24@0:8@16");
}

TEST(the_members_of_a_category_are_listed_first) {
  Method *methods = class_copyMethodList([Item class], NULL);
  CHECK_TEXT(sel_getName(method_getName(methods[0])), "more");
  free((void *)methods);
  Protocol **protocols = class_copyProtocolList([Item class], NULL);
  CHECK_TEXT(protocol_getName(protocols[0]), "Added");
  free((void *)protocols);
}

TEST(the_protocols_of_the_class_and_its_categories_are_listed) {
  unsigned count = 0;
  free((void *)class_copyProtocolList([Item class], &count));
  CHECK(count == 2 && class_conformsToProtocol([Item class], @protocol(Added)));
  CHECK(class_conformsToProtocol([Item class], @protocol(Inner)));
  CHECK(protocol_conformsToProtocol(@protocol(Outer), objc_getProtocol("Inner")));
  CHECK(!protocol_conformsToProtocol(@protocol(Inner), @protocol(Outer)));
}

TEST(a_protocol_describes_its_required_methods) {
  Protocol *outer = @protocol(Outer);
  CHECK_TEXT(protocol_getName(outer), "Outer");
  CHECK_TEXT(protocol_getMethodDescription(outer, @selector(inner), YES, YES).types, "i16@0:8");
  CHECK_TEXT(protocol_getMethodDescription(outer, @selector(prepare), YES, NO).types, "v16@0:8");
  CHECK(!protocol_getMethodDescription(outer, @selector(prepare), YES, YES).name);
  CHECK(protocol_getMethodDescription(@protocol(NSObject), @selector(retain), YES, YES).name);
}

#ifdef __OBJC2__

@protocol Shared
@property(class, readonly) int total;
@end

@interface Registry : NSObject <Shared>
@property(class, readonly) int total;
@end

@implementation Registry
+ (int)total {
  return 3;
}
@end

@interface Gauge : NSObject
@property(readonly) int level;
@end

@implementation Gauge
- (void)first {
}
- (int)level {
  return 1;
}
@end

@interface Gauge (Settable)
@property int level;
@end

@implementation Gauge (Settable)
@dynamic level;
- (void)second {
}
- (void)third {
}
@end

TEST(a_property_that_a_category_declares_again_is_listed_twice) {
  unsigned count = 0;
  objc_property_t *properties = class_copyPropertyList([Gauge class], &count);
  CHECK(count == 2 && properties[0] == class_getProperty([Gauge class], "level"));
  CHECK_TEXT(property_getAttributes(properties[0]), "Ti,D");
  CHECK_TEXT(property_getAttributes(properties[1]), "Ti,R");
  free((void *)properties);
}

TEST(the_methods_of_one_declaration_keep_their_order) {
  Method *methods = class_copyMethodList([Gauge class], NULL);
  for (Method *method = methods; *method; ++method)
    log_event(sel_getName(method_getName(*method)));
  CHECK_EVENTS("second third first level");
  free((void *)methods);
}

TEST(a_protocol_describes_its_optional_methods_and_its_properties) {
  Protocol *outer = @protocol(Outer);
  CHECK_TEXT(protocol_getMethodDescription(outer, @selector(perhaps:), NO, YES).types,
             "v24@0:8d16");
  CHECK(!protocol_getMethodDescription(outer, @selector(perhaps:), YES, YES).name);
  CHECK_TEXT(property_getAttributes(protocol_getProperty(outer, "size", YES, YES)), "Ti,R");
  CHECK(protocol_getProperty(@protocol(Shared), "total", YES, NO));
  CHECK(!protocol_getProperty(@protocol(Shared), "total", YES, YES));
}

TEST(properties_have_the_attributes_they_were_declared_with) {
  Class cls = [Item class];
  CHECK_TEXT(property_getAttributes(class_getProperty(cls, "label")), "T@,C,N,Gtext,Vlabel");
  CHECK_TEXT(property_getAttributes(class_getProperty(cls, "size")), "Ti,R,Vsize");
  CHECK_TEXT(property_getAttributes(class_getProperty(cls, "more")), "Tq,R");
  CHECK(class_getProperty(objc_getMetaClass("Registry"), "total") && Registry.total == 3);
  CHECK(!class_getProperty([Registry class], "total"));
}

#else
SKIPPED_TEST(properties, "GCC's ABI does not describe properties and optional methods")
#endif
