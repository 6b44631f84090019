// What the tests of the Foundation share.
#pragma once

#import <Foundation/Foundation.h>
#import <check.h>
#import <stdatomic.h>

#define POOLED_TEST(name)                                                                          \
  static void pooled_##name(void);                                                                 \
  TEST(name) {                                                                                     \
    @autoreleasepool {                                                                             \
      pooled_##name();                                                                             \
    }                                                                                              \
  }                                                                                                \
  static void pooled_##name(void)

#define CHECK_SAME(actual, ...) CHECK([(actual) isEqual:(__VA_ARGS__)])

#define CHECK_RAISES(wanted, ...)                                                                  \
  do {                                                                                             \
    NSString *raised = nil;                                                                        \
    @try {                                                                                         \
      __VA_ARGS__;                                                                                 \
    } @catch (NSException * exception) {                                                           \
      raised = exception.name;                                                                     \
    }                                                                                              \
    CHECK_SAME(raised, wanted);                                                                    \
  } while (0)

// Under ARC the optimiser may release a variable after its last use, unless it is marked so.
#define HELD __attribute__((objc_precise_lifetime))

// The number of instances of Tracked and its subclasses that exist.
static atomic_int living;

@interface Tracked : NSObject
@end

@implementation Tracked
- (instancetype)init {
  ++living;
  return [super init];
}
- (void)dealloc {
  --living;
#if !__has_feature(objc_arc)
  [super dealloc];
#endif
}
@end
