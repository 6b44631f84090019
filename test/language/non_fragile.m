// What only a non-fragile ABI can do: a superclass that has grown, and a class that is missing.
// Needs: arc
#include "check.h"

#include <objc/NSObject.h>
#include <objc/runtime.h>

typedef struct {
  _Alignas(32) char bytes[32];
} Wide;

@interface Base : NSObject {
  char old;
}
- (void)fill;
- (BOOL)isIntact;
@end

@interface Heir : Base {
@public
  char first;
  unsigned low : 5, high : 20;
  id strong;
  __weak id weak;
}
@property double synthesized;
@end
@implementation Heir
@end

@interface Last : Heir {
@public
  Wide wide;
}
@end
@implementation Last
@end

__attribute__((weak_import))
@interface Missing : NSObject
@end

TEST(ivars_move_out_of_the_way_of_a_superclass_that_has_grown) {
  Last *object = [Last new];
  [object fill];
  CHECK(!object->first && !object->low && !object->high && !object->strong && !object->weak);
  object->first = 1;
  object->low = 31;
  object->high = 0xfffff;
  object->weak = object->strong = [NSObject new];
  object.synthesized = 2.5;
  object->wide = (Wide){"wide"};
  CHECK([object isIntact] && object->first == 1 && object->low == 31 && object->high == 0xfffff);
  CHECK(object->weak == object->strong && object.synthesized == 2.5);
  volatile uintptr_t address = (uintptr_t)&object->wide;
  CHECK_EQUAL(address % 32, 0);
  CHECK(address + 32 <= (uintptr_t)object + class_getInstanceSize([Last class]));
}

TEST(moved_ivars_keep_their_ownership) {
  Heir *object = [Heir new];
  object_setIvar(object, class_getInstanceVariable([Heir class], "strong"), [NSObject new]);
  object_setIvar(object, class_getInstanceVariable([Heir class], "weak"), object->strong);
  @autoreleasepool {
    CHECK(object->weak && object->weak == object->strong);
  }
  object->strong = nil;
  CHECK(!object->weak);
}

TEST(a_weakly_imported_class_that_is_missing_is_nil) {
  CHECK(![Missing class] && ![Missing new] && ![[Missing alloc] init]);
  CHECK(!objc_getClass("Missing"));
}
