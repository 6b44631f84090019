// Callers that ARC has compiled. Each takes its result back out of the pool.
#include "check.h"

#include <objc/NSObject.h>
#include <objc/objc-arc.h>

static int deaths;

@interface Thing : NSObject
@property id atomic;
@end

@implementation Thing
+ (id)thing {
  return [self new];
}
- (void)dealloc {
  ++deaths;
}
@end

static id kept;

static id new_thing(void) { return [Thing new]; }
static id kept_thing(void) { return kept; }
// The compiler cannot see through these.
static id (*volatile functions[])(void) = {new_thing, kept_thing};

// The first call goes through the dynamic linker and an empty method cache.
#define CHECK_SKIPS_THE_POOL(...)                                                                  \
  @autoreleasepool {                                                                               \
    for (int round = 0; round < 2; ++round) {                                                      \
      __VA_ARGS__;                                                                                 \
      CHECK_EQUAL(objc_arc_autorelease_count_np(), 0);                                             \
    }                                                                                              \
  }                                                                                                \
  kept = nil

TEST(the_result_of_a_message_is_taken) {
  CHECK_SKIPS_THE_POOL(kept = [Thing thing]);
  CHECK_EQUAL(deaths, 2);
}

TEST(the_result_of_a_function_is_taken) {
  CHECK_SKIPS_THE_POOL(kept = functions[0](); kept = functions[1]());
  CHECK_EQUAL(deaths, 2);
}

// Without optimisation, this function is no jump, and claims nothing itself.
#ifdef __OPTIMIZE__
__attribute__((noinline)) static id passed_on(void) { return [Thing thing]; }

TEST(a_result_that_is_passed_on_is_taken) {
  CHECK_SKIPS_THE_POOL(kept = passed_on());
  CHECK_EQUAL(deaths, 2);
}
#endif

TEST(the_result_of_a_block_is_taken) {
  static id (^volatile block)(void) = ^{
    return [Thing new];
  };
  CHECK_SKIPS_THE_POOL(kept = block());
  CHECK_EQUAL(deaths, 2);
}

TEST(the_result_of_an_atomic_getter_is_taken) {
  Thing *owner = [Thing new];
  owner.atomic = [Thing new];
  CHECK_SKIPS_THE_POOL(kept = owner.atomic);
  owner.atomic = nil;
  CHECK_EQUAL(deaths, 1);
}

TEST(a_result_that_is_ignored_is_taken) {
  CHECK_SKIPS_THE_POOL([Thing thing]);
  CHECK_EQUAL(deaths, 2);
}

TEST(the_result_of_a_call_that_may_throw_is_taken) {
  CHECK_SKIPS_THE_POOL(@try { kept = [Thing thing]; } @catch (id) { kept = nil; });
  CHECK_EQUAL(deaths, 2);
}
