// An image that does not name NSObject, and whose first object file has a constructor.
// ABIs: apple gnustep
#include "check.h"

#include <objc/runtime.h>

OBJC_ROOT_CLASS
@interface Gear {
  Class isa;
}
@end

@implementation Gear
+ (int)teeth {
  return 12;
}
@end

int count_teeth(void) { return [Gear teeth]; }

extern int teeth_at_start;

TEST(a_constructor_can_use_the_classes_of_its_image) { CHECK_EQUAL(teeth_at_start, 12); }
