#include "foundation.h"

@implementation NSObject
+ (id)alloc {
  return class_createInstance(self, 0);
}
+ (Class)class {
  return self;
}
- (int)foundationVersion {
  return 42;
}
@end

@implementation NSString
- (unsigned short)lastCharacter {
  return [self characterAtIndex:[self length] - 1];
}
@end
