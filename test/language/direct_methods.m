// Needs: arc clang19
#include "events.h"

#include <objc/NSObject.h>
#include <objc/runtime.h>

@interface Counter : NSObject
@property(direct) int count;
+ (int)start __attribute__((objc_direct));
- (double)add:(int)amount __attribute__((objc_direct));
@end

@implementation Counter
+ (void)initialize {
  log_event(class_getName(self));
}
+ (int)start {
  log_event("start");
  return 5;
}
- (double)add:(int)amount {
  return self.count += amount;
}
@end

@interface Heir : Counter
@end
@implementation Heir
@end

TEST(a_direct_class_method_sets_off_initialize_once) {
  CHECK_EQUAL([Counter start] + [Counter start], 10);
  CHECK_EVENTS("Counter start start");
  CHECK_EQUAL([Heir start], 5);
  CHECK_EVENTS("Heir start");
}

TEST(direct_methods_and_properties_work_and_accept_nil) {
  Counter *counter = [Heir new], *nobody = nil;
  counter.count = 2;
  CHECK([counter add:3] == 5 && [nobody add:3] == 0 && nobody.count == 0);
}
