#include "things.h"

@implementation JOIN (ABI, Thing)
#ifndef IS_gcc
{
  long _weights[3];
}
#endif

+ (const char *)abi {
  return QUOTE(ABI);
}
+ (Protocol *)thingProtocol {
  return @protocol(Thing);
}
- (id)init {
  self = [super init];
  _weights[0] = _weights[1] = _weights[2] = 1;
  return self;
}
- (int)weight {
  return (int)(_weights[0] + _weights[1] + _weights[2]);
}
- (void)fail {
  @throw self;
}
- (id)catchFrom:(id<Thing>)other {
  int steps = 0;
  @try {
    @try {
      [other fail];
    } @catch (id any) {
      ++steps;
      @throw;
    } @finally {
      ++steps;
    }
  } @catch (NSObject *object) {
    return steps == 2 ? object : nil;
  }
  return nil;
}
@end
