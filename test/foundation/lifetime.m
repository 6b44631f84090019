// Needs: arc
#import "support.h"

#import <objc/runtime.h>

@interface Holder : Tracked
@property id strong;
@property(weak) id weak;
@end

@implementation Holder
@end

@interface Stand : NSProxy
@end

@implementation Stand
@end

// One of each way in which the Foundation allocates, counts or frees.
static id makeKind(int kind) {
  switch (kind) {
  case 0: // NOLINT(bugprone-branch-clone): the classes differ.
    return [NSObject new];
  case 1:
    return [Tracked new];
  case 2:
    return [Stand alloc];
  case 3:
    return [[NSString alloc] initWithFormat:@"string %d", kind];
  case 4:
    return [[NSArray alloc] initWithObjects:@1, @2, nil];
  case 5:
    return [NSMutableDictionary new];
  case 6:
    return [[NSNumber alloc] initWithDouble:1.25];
  case 7:
    return [[NSIndexPath alloc] initWithIndex:7];
  default:
    return [^{
      return kind;
    } copy];
  }
}
enum { Kinds = 9 };

POOLED_TEST(containers_keep_objects_and_let_them_go) {
  HELD NSMutableArray *list = [NSMutableArray new];
  HELD NSMutableDictionary *map = [NSMutableDictionary new];
  @autoreleasepool {
    Holder *holder = [Holder new];
    holder.strong = [Tracked new];
    [list addObject:holder];
    map[@"key"] = [NSSet setWithObject:list[0]];
  }
  [list removeAllObjects];
  CHECK_EQUAL(living, 2);
  [map removeAllObjects];
  CHECK_EQUAL(living, 0);
}

POOLED_TEST(a_weak_reference_ends_when_the_foundation_makes_the_last_release) {
  for (int kind = 0; kind < Kinds; ++kind) {
    NSMutableArray *list = [NSMutableArray new];
    __weak id weak;
    @autoreleasepool {
      id object = makeKind(kind);
      [list addObject:object];
      weak = object;
    }
    @autoreleasepool {
      CHECK(weak != nil);
    }
    [list removeAllObjects];
    CHECK(weak == nil);
  }
}

POOLED_TEST(a_weak_reference_keeps_what_never_dies) {
  __weak id literal, none, cls, small;
  @autoreleasepool {
    literal = NSRangeException, none = [NSNull null], cls = [NSArray class],
    small = [NSNumber numberWithInt:1];
  }
  CHECK(literal == NSRangeException && none == [NSNull null] && cls == [NSArray class]);
  CHECK_SAME(small, @1);
}

@interface Audited : Tracked
@end

@implementation Audited
@end

static __weak id raced;
static atomic_bool finished;

static void race(int thread) {
  for (int round = 0; thread == 0 && round < 20000; ++round)
    @autoreleasepool {
      NSMutableArray *list = [NSMutableArray new];
      [list addObject:round % 2 ? [Audited new] : makeKind(round % Kinds)];
      raced = list[0];
      [list removeAllObjects];
    }
  if (thread == 0)
    finished = true;
  while (!finished) {
    HELD id object = raced;
    CHECK(!object || [object self] == object);
  }
}

POOLED_TEST(weak_loads_race_with_the_last_release) {
  // A class with a -retain of its own takes another path.
  SEL retain = sel_registerName("retain");
  IMP inherited = class_getMethodImplementation([NSObject class], retain);
  class_addMethod([Audited class], retain, inherited, "@@:");
  run_threads(3, race);
  CHECK(raced == nil);
  CHECK_EQUAL(living, 0);
}

POOLED_TEST(associations_end_with_their_object) {
  static char key;
  for (int round = 0; round < 3 * Kinds; ++round) {
    @autoreleasepool {
      HELD id object = makeKind(round / 3);
      CHECK(!objc_getAssociatedObject(object, &key));
      objc_setAssociatedObject(object, &key, [Tracked new], OBJC_ASSOCIATION_RETAIN);
      CHECK([objc_getAssociatedObject(object, &key) isKindOfClass:[Tracked class]]);
    }
    CHECK_EQUAL(living, 0);
  }
}

POOLED_TEST(autoreleasepool_drains_what_the_foundation_autoreleases) {
  @autoreleasepool {
    [NSArray arrayWithObject:[Tracked new]];
    CHECK_EQUAL(living, 1);
  }
  CHECK_EQUAL(living, 0);
}

// The header does not tell ARC that the caller owns the result.
void *copyBytes(id object, size_t extraBytes, NSZone *zone) __asm__("NSCopyObject");

POOLED_TEST(a_copy_of_the_bytes_counts_its_ivars) {
  @autoreleasepool {
    HELD Holder *holder = [Holder new];
    holder.weak = holder.strong = [Tracked new];
    Holder *copy = (__bridge_transfer id)copyBytes(holder, 0, NULL);
    ++living;
    holder = nil;
    CHECK(copy.strong && copy.weak == copy.strong);
  }
  CHECK_EQUAL(living, 0);
}

POOLED_TEST(the_foundations_census_counts_objects) {
  GSDebugAllocationActive(YES);
  HELD id object = [Tracked new];
  CHECK_EQUAL(GSDebugAllocationCount([object class]), 1);
  object = nil;
  CHECK_EQUAL(GSDebugAllocationCount([Tracked class]), 0);
}

POOLED_TEST(the_foundations_zombies_report_a_message) {
  NSZombieEnabled = YES;
  HELD Holder *holder = [Holder new];
  holder.strong = [Tracked new];
  __unsafe_unretained id dead = holder;
  __weak id weak = holder;
  holder = nil;
  CHECK(!weak && living == 0);
  CHECK_WARNS("message sent to deallocated instance", [dead description]);
}
