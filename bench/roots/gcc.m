// The root class on GCC's libobjc. That runtime counts no references, so this class does.
#include "roots/root.h"

@implementation Root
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
  ++extraReferences;
  return self;
}
- (void)release {
  if (extraReferences-- == 0)
    [self dealloc];
}
@end
