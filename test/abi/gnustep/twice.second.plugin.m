#include <objc/NSObject.h>

@interface Twin : NSObject
@end
@implementation Twin
- (int)edition {
  return 2;
}
@end
