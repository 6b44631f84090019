// The root class on ObjFW's runtime. The marker method lets it count without sending messages.
#include "roots/root.h"

@implementation Root
- (void)_usesRuntimeRR {
}
#include "roots/life_cycle.inc"
- (instancetype)retain {
  return _objc_rootRetain(self);
}
- (void)release {
  _objc_rootRelease(self);
}
- (bool)allowsWeakReference {
  return true;
}
- (bool)retainWeakReference {
  return _objc_rootTryRetain(self);
}
@end
