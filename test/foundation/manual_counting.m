#import "support.h"

#import <objc/runtime.h>

// The counts of what a library's +load makes must hold too: see early.m.
extern id madeEarly;
extern NSAutoreleasePool *openedEarly;

TEST(objects_and_pools_from_before_the_start_keep_their_counts) {
  CHECK_EQUAL([madeEarly retainCount], 3);
  [openedEarly drain];
  CHECK_EQUAL([madeEarly retainCount], 2);
}

TEST(messages_and_functions_share_one_count) {
  id object = NSAllocateObject([Tracked class], 0, NULL);
  [[object init] retain];
  NSIncrementExtraRefCount(object);
  CHECK_EQUAL([object retainCount], 3);
  CHECK_EQUAL(NSExtraRefCount(object), 2);
  CHECK(!NSDecrementExtraRefCountWasZero(object));
  [object release];
  CHECK(NSDecrementExtraRefCountWasZero(object));
  [object dealloc];
  CHECK_EQUAL(living, 0);
}

TEST(the_two_kinds_of_pool_nest) {
  NSAutoreleasePool *outer = [NSAutoreleasePool new];
  id first = [[Tracked new] autorelease];
  @autoreleasepool {
    [[Tracked new] autorelease];
    NSAutoreleasePool *inner = [[NSAutoreleasePool alloc] init];
    [NSAutoreleasePool addObject:[Tracked new]];
    CHECK([NSAutoreleasePool currentPool] == inner);
    CHECK_EQUAL([inner autoreleaseCount], 1);
    [inner release];
    CHECK_EQUAL(living, 2);
  }
  CHECK_EQUAL(living, 1);
  CHECK_EQUAL([NSAutoreleasePool autoreleaseCountForObject:first], 1);
  [outer emptyPool];
  CHECK_EQUAL(living, 0);
  [[Tracked new] autorelease];
  [outer drain];
  CHECK_EQUAL(living, 0);
}

TEST(a_pool_that_is_left_open_ends_with_the_enclosing_one) {
  id before = [NSAutoreleasePool currentPool];
  GSDebugAllocationActive(YES);
  @autoreleasepool {
    [NSAutoreleasePool new];
    [NSAutoreleasePool new];
    [[Tracked new] autorelease];
  }
  CHECK_EQUAL(living, 0);
  CHECK([NSAutoreleasePool currentPool] == before);
  CHECK_EQUAL(GSDebugAllocationCount([NSAutoreleasePool class]), 0);
}

static void leaveObjects(int thread) {
  if (thread)
    [NSAutoreleasePool new];
  [[Tracked new] autorelease];
}

TEST(a_thread_releases_what_it_leaves_behind) {
  run_threads(2, leaveObjects);
  CHECK_EQUAL(living, 0);
}

TEST(an_object_may_ask_for_a_zone) {
  NSZone *zone = NSCreateZone(4096, 4096, YES);
  @autoreleasepool {
    NSMutableArray *list = [[[NSMutableArray allocWithZone:zone] init] autorelease];
    [list addObject:[[[Tracked allocWithZone:zone] init] autorelease]];
    CHECK_EQUAL(living, 1);
  }
  CHECK_EQUAL(living, 0);
  NSRecycleZone(zone);
}
