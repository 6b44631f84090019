// Compiled sends: to nil, to super, to tagged pointers, and to receivers that must forward them.
#include "events.h"

#include <miniobjc/isa.h>
#include <objc/NSObject.h>
#include <objc/runtime.h>

typedef struct {
  double x, y;
} Point;
typedef struct {
  long items[6];
} Large;
typedef float Vector __attribute__((vector_size(16)));

@interface Shape : NSObject
+ (int)sides;
- (long)number;
- (float)width;
- (double)scaled:(double)factor;
- (long double)precise;
- (Point)moved:(Point)point;
- (Large)large:(long)last;
- (Vector)add:(Vector)first to:(Vector)second;
@end

@implementation Shape
+ (int)sides {
  return 3;
}
- (long)number {
  return 1;
}
- (float)width {
  return 1.5F;
}
- (double)scaled:(double)factor {
  return 2 * factor;
}
- (long double)precise {
  return 2.5L;
}
- (Point)moved:(Point)point {
  return (Point){point.x + 1, point.y + 1};
}
- (Large)large:(long)last {
  return (Large){{1, 2, 3, 4, 5, last}};
}
- (Vector)add:(Vector)first to:(Vector)second {
  return first + second;
}
@end

@interface Square : Shape
@end

@implementation Square
+ (int)sides {
  return [super sides] + 1;
}
- (double)scaled:(double)factor {
  return [super scaled:factor];
}
- (long double)precise {
  return [super precise];
}
- (Large)large:(long)last {
  return [super large:last];
}
@end

// On a miss, then on a hit.
static void check_answers(Shape *shape) {
  int round;
  for (round = 0; round < 2; ++round) {
    const Vector first = {1, 2, 3, 4}, second = {10, 20, 30, 40};
    const Vector sum = [shape add:first to:second];
    const Point start = {1, 2}, moved = [shape moved:start];
    const Large large = [shape large:6];
    CHECK(sum[0] == 11 && sum[3] == 44 && moved.x == 2 && moved.y == 3);
    CHECK(large.items[0] == 1 && large.items[5] == 6 && [shape number] == 1);
    CHECK([shape width] == 1.5F && [shape scaled:4] == 8 && [shape precise] == 2.5L);
  }
}

TEST(every_kind_of_argument_and_result_passes_through_sends_and_super) {
  Shape *square = [Square new];
  check_answers(square);
  CHECK_EQUAL([Square sides], 4);
  [square release];
}

TEST(a_send_to_nil_returns_zero_of_every_type) {
  Shape *shape = [Shape new], *volatile nobody = nil;
  int round;
  for (round = 0; round < 10; ++round) {
    Point point = {1, 2};
    Large large = [shape large:6];
    point = [nobody moved:point];
    large = [nobody large:6];
    CHECK(point.x == 0 && point.y == 0 && large.items[0] == 0 && large.items[5] == 0);
    CHECK([nobody number] == 0 && [nobody width] == 0 && [nobody scaled:4] == 0);
    CHECK([nobody precise] == 0 && [shape precise] == 2.5L);
  }
  [shape release];
}

TEST(a_tagged_pointer_takes_every_kind_of_message) {
  id tagged = (id)(uintptr_t)(42 << 3 | 1);
  CHECK(miniobjc_register_tagged_class([Square class], 1));
  check_answers(tagged);
  CHECK([tagged self] == tagged && [tagged class] == [Square class]);
  CHECK([[tagged retain] autorelease] == tagged && [tagged isKindOfClass:[Shape class]]);
}

static int five(id self, SEL selector) { return self && selector ? 5 : 0; }

TEST(a_class_method_swizzled_after_its_first_send_reaches_sends_and_super) {
  CHECK([Shape sides] == 3 && [Square sides] == 4);
  method_setImplementation(class_getClassMethod([Shape class], @selector(sides)),
                           MINIOBJC_IMP(five));
  CHECK([Shape sides] == 5 && [Square sides] == 6);
}

@protocol Lazy
+ (int)lazyClassNumber;
- (int)lazyNumber;
- (void)fly;
@end

@interface Resolver : NSObject
@end

@implementation Resolver
+ (BOOL)resolveInstanceMethod:(SEL)selector {
  log_event(sel_getName(selector));
  return sel_isEqual(selector, @selector(lazyNumber)) &&
         class_addMethod(self, selector, MINIOBJC_IMP(five), "i@:");
}
+ (BOOL)resolveClassMethod:(SEL)selector {
  log_event(sel_getName(selector));
  return class_addMethod(object_getClass(self), selector, MINIOBJC_IMP(five), "i@:");
}
- (id)forwardingTargetForSelector:(SEL)selector {
  log_event("target");
  return [super forwardingTargetForSelector:selector];
}
- (void)doesNotRecognizeSelector:(SEL)selector {
  log_event(sel_getName(selector));
  @throw self;
}
@end

TEST(a_resolver_is_asked_once_for_a_method_that_it_adds) {
  id object = [Resolver new], cls = [Resolver class];
  CHECK_EQUAL([object lazyNumber] + [object lazyNumber], 10);
  CHECK_EQUAL([cls lazyClassNumber] + [cls lazyClassNumber], 10);
  CHECK_EVENTS("lazyNumber lazyClassNumber");
  [object release];
}

TEST(reflection_asks_the_resolver_too) {
  CHECK([Resolver instancesRespondToSelector:@selector(lazyNumber)]);
  CHECK(class_getClassMethod([Resolver class], @selector(lazyClassNumber)));
  CHECK(!class_getInstanceMethod([Resolver class], @selector(fly)));
  CHECK_EVENTS("lazyNumber lazyClassNumber fly");
}

static BOOL resolve_anything(Class self, SEL command, SEL selector) {
  (void)command;
  log_event(class_isMetaClass(self) ? "metaclass" : "class");
  return class_addMethod([NSObject class], selector, MINIOBJC_IMP(five), "i@:");
}

TEST(the_root_resolver_of_instance_methods_is_asked_for_a_class_method_last) {
  id root = [NSObject class], cls = [Resolver class];
  class_replaceMethod(object_getClass(root), @selector(resolveInstanceMethod:),
                      MINIOBJC_IMP(resolve_anything), "C@::");
  CHECK_EQUAL([cls lazyClassNumber] + [root lazyClassNumber], 10);
  CHECK_EVENTS("lazyClassNumber metaclass");
}

TEST(the_resolver_the_target_and_does_not_recognize_are_tried_in_order) {
  id object = [Resolver new];
  @try {
    [object fly];
  } @catch (Resolver *thrown) {
    log_event(thrown == object ? "caught" : "another");
  }
  CHECK_EVENTS("fly target fly caught");
  [object release];
}

static void send_fly(id object) {
  @try {
    [object fly];
  } @catch (Resolver *thrown) {
    log_event("caught");
  }
}

TEST(a_resolver_that_declines_is_not_asked_again_and_the_method_can_still_be_added) {
  id object = [Resolver new];
  send_fly(object);
  take_events();
  send_fly(object);
  CHECK(![object respondsToSelector:@selector(fly)]);
  CHECK_EVENTS("target fly caught");
  class_addMethod([NSObject class], @selector(fly), MINIOBJC_IMP(five), "i@:");
  send_fly(object);
  CHECK_EVENTS("");
  [object release];
}

static id target;

@interface Proxy : NSObject
@end

@implementation Proxy
+ (id)forwardingTargetForSelector:(SEL)selector {
  return sel_isEqual(selector, @selector(sides)) ? [Square class] : nil;
}
- (id)forwardingTargetForSelector:(SEL)selector {
  return [target respondsToSelector:selector] ? target : self;
}
@end

TEST(a_forwarding_target_gets_every_kind_of_message) {
  id proxy = [Proxy new];
  target = [Square new];
  check_answers(proxy);
  CHECK_EQUAL([(id)[Proxy class] sides], 4);
  CHECK(![proxy respondsToSelector:@selector(number)]);
  CHECK_DIES("-[Proxy fly]: unrecognized selector sent to instance", [proxy fly]);
  CHECK_DIES("+[Proxy lazyClassNumber]", [(id)[Proxy class] lazyClassNumber]);
  [proxy release];
}

static double triple(id self, SEL selector, double factor) {
  log_event(object_getClassName(self));
  log_event(sel_getName(selector));
  return 3 * factor;
}

TEST(the_forward_handler_takes_what_no_target_will) {
  id proxy = [Proxy new];
  objc_setForwardHandler((void *)triple, NULL);
  CHECK([proxy scaled:2] == 6);
  CHECK_EVENTS("Proxy scaled:");
  [proxy release];
}

@interface Scale : NSObject
@end

@implementation Scale
- (long double)weight {
  return 2;
}
@end

@interface Vanishing : Scale
@end

@implementation Vanishing
- (long double)weight {
  self = nil;
  return [super weight] + 1;
}
@end

TEST(a_send_to_super_with_a_nil_self_keeps_the_floating_point_stack_balanced) {
#ifdef __NEXT_RUNTIME__
  const long double wanted = 3;
#else
  const long double wanted = 1; // The GNU ABIs call no method for nil.
#endif
  Vanishing *object = [Vanishing new];
  for (int round = 0; round < 10; ++round)
    CHECK([object weight] == wanted);
  [object release];
}

@interface Thrower : NSObject
@end

@implementation Thrower
+ (void)initialize {
  log_event("initialize");
  @throw(id) @"refused";
}
@end

static void use_thrower(void) { [[Thrower new] release]; }

TEST(an_initialize_that_throws_leaves_no_thread_waiting) {
  @try {
    use_thrower();
  } @catch (id thrown) {
    log_event([thrown UTF8String]);
  }
  join_thread(start_thread(use_thrower));
  CHECK_EVENTS("initialize refused");
}
