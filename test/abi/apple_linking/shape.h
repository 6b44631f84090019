#include <objc/NSObject.h>

@interface Shape : NSObject {
@public
  int corners;
}
- (void)fail;
@end

// The program defines this one.
@interface Square : Shape
@property int area;
@end
