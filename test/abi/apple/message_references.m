// Sends through objc_msgSend_fixup and its kin.
// Flags: -Xclang -fobjc-dispatch-method=non-legacy
#include "check.h"

#include <objc/NSObject.h>

typedef struct {
  long items[6];
} Large;

@interface Base : NSObject
@end
@implementation Base
- (long)add:(long)value {
  return _cmd == @selector(add:) ? value + 1 : 0;
}
- (Large)large:(long)value {
  return (Large){{value}};
}
- (long double)half {
  return 0.5L;
}
@end

@interface Heir : Base
@end
@implementation Heir
- (long)add:(long)value {
  return [super add:value] + 1;
}
- (Large)large:(long)value {
  return [super large:value * 2];
}
@end

TEST(every_kind_of_send_reaches_its_method) {
  Heir *object = [Heir new];
  CHECK([object add:1] == 3 && [object large:4].items[0] == 8 && [object half] == 0.5L);
  [object release];
}

TEST(nil_returns_zero) {
  Heir *volatile nothing = nil;
  CHECK([nothing add:1] == 0 && [nothing large:4].items[0] == 0 && [nothing half] == 0);
}
