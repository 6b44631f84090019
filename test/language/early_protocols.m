// Protocols are objects from the first moment that any code can run.
#include "check.h"

#include <objc/NSObject.h>
#include <objc/runtime.h>

@protocol Early
@end

static Class class_at_load;
static BOOL conformed_at_load;

@interface Riser : NSObject <Early>
@end
@implementation Riser
+ (void)load {
  class_at_load = [(id) @protocol(Early) class];
  conformed_at_load = class_conformsToProtocol(self, @protocol(Early));
}
@end

TEST(a_protocol_takes_messages_in_the_first_load) {
  CHECK_TEXT(class_getName(class_at_load), "Protocol");
  CHECK(conformed_at_load);
}
