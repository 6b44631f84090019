// Needs: arc blocks
// Flags: -Wno-protocol -Wno-objc-property-implementation
#include "loading.h"

SEL plugin_selector(void) { return @selector(answer); }
void *plugin_protocol(void) { return (__bridge void *)@protocol(Named); }

@interface Base (Naming) <Named>
@end
@implementation Base (Naming)
+ (void)load {
  note("category ");
}
+ (int)count {
  return [super isSubclassOfClass:[Base class]];
}
@end

@implementation NSObject (Naming)
+ (long)total {
  return 99;
}
@end

@implementation NSConstantString (Naming)
- (char)initial {
  return [self UTF8String][[super isProxy]];
}
@end

@interface Middle : Base {
@public
  unsigned _low : 3, _high : 5;
}
@end

@interface Leaf : Middle {
  __unsafe_unretained id _unsafe;
  id _strong;
  __weak id _weak;
  char _aligned __attribute__((aligned(64)));
}
@end

@implementation Leaf
+ (void)load {
  note("Leaf ");
}
- (int)answer {
  _low = 3;
  _high = 17;
  _aligned = 1;
  return [super answer] + (int)_low + (int)_high;
}
@end

@implementation Middle
+ (void)load {
  note("Middle ");
}
@end
