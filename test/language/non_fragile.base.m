// The superclass as it really is: larger, and more strictly aligned, than its subclass was told.
#include <objc/NSObject.h>

#include <string.h>

@interface Base : NSObject {
  long double precise;
  char text[37];
}
@end

@implementation Base
- (void)fill {
  precise = 1.5L;
  memset(text, 'x', sizeof text);
}
- (BOOL)isIntact {
  return precise == 1.5L && text[0] == 'x' && memcmp(text, text + 1, sizeof text - 1) == 0;
}
@end
