#import "modules.h"

#include "events.h"

#include <objc/runtime.h>

@implementation Puppy
+ (void)load {
  log_event("Puppy");
}
@end

@implementation Dog (Manners)
+ (void)load {
  log_event("Manners");
}
+ (int)greetings {
  return 3;
}
- (const char *)inheritedName {
  return [super name];
}
@end

Protocol *greeter_of_another_module(void) { return @protocol(Greeter); }
