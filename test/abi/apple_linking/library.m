#include "shape.h"

#include <stdio.h>

@implementation Shape {
  long _hidden[3];
}
+ (void)load {
  printf("Shape ");
}
- (void)fail {
  @throw @"caught";
}
@end

// This is loaded before its class.
@implementation Square (Early)
+ (void)load {
  printf("early ");
}
@end
