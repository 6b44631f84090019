// A library for GCC's ABI, which starts before libminiobjc-foundation does.
#import "early.h"

id madeEarly;
NSAutoreleasePool *openedEarly;

@implementation Gauge
+ (void)load {
  openedEarly = [NSAutoreleasePool new];
  madeEarly = [[[[NSObject new] retain] retain] autorelease];
}
- (id)init {
  self = [super init];
  level = 3;
  mode = 5;
  return self;
}
- (double)reading {
  return (int)level * 100 + (int)mode * 10 + (int)isOn;
}
@end
