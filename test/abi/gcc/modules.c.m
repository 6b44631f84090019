#import "modules.h"

#include "events.h"

@implementation Dog
+ (void)load {
  log_event("Dog");
}
- (const char *)name {
  return "dog";
}
@end
