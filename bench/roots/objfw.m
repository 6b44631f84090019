// The root class on ObjFW's runtime. The marker method lets it count without sending messages.
#include "roots/root.h"

@implementation Root
- (void)_usesRuntimeRR {
}
+ (instancetype)alloc {
  return class_createInstance(self, 0);
}
+ (Class)class {
  return self;
}
- (instancetype)init {
  return self;
}
- (void)dealloc {
  object_dispose(self);
}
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
