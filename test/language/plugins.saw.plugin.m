// Flags: -w
#include "plugins.h"

@interface Saw : Host <Tool> {
  long teeth;
}
@end

@implementation Saw
+ (void)load {
  log_event("Saw");
}
- (const char *)work {
  teeth = -1;
  return [(id) @"a literal from the plug-in" UTF8String];
}
@end

@implementation Host (Sawing)
+ (void)load {
  log_event("Host(Sawing)");
}
+ (id)allocWithZone:(NSZone *)zone {
  log_event("alloc");
  return [super allocWithZone:zone];
}
- (const char *)greeting {
  return "from the plug-in";
}
- (id)retain {
  log_event("retain");
  return [super retain];
}
@end
