#include "root.h"

@implementation NSObject
+ (id)new {
  return class_createInstance(self, 0);
}
+ (Class)class {
  return self;
}
- (const char *)origin {
  return "foundation";
}
@end

@implementation NSConstantString
@end

Class foundationsRoot(void) { return [NSObject class]; }
