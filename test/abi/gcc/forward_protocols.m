#include "check.h"

#import <objc/NSObject.h>
#include <objc/runtime.h>

@protocol Late
- (void)arrive;
@end

TEST(a_forward_declaration_in_an_earlier_module_hides_no_members) {
  CHECK(protocol_getMethodDescription(@protocol(Late), @selector(arrive), YES, YES).name);
  CHECK(protocol_getMethodDescription(@protocol(NSObject), @selector(retain), YES, YES).name);
}
