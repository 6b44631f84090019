// The root class on GCC's libobjc. That runtime counts no references, so this class does.
#include "roots/root.h"

@implementation Root
#include "roots/life_cycle.inc"
- (instancetype)retain {
  ++extraReferences;
  return self;
}
- (void)release {
  if (extraReferences-- == 0)
    [self dealloc];
}
@end
