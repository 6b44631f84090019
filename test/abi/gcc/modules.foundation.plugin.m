// A Foundation in small: a root class named NSObject, which its subclass here comes before.
// Flags: -Wno-objc-root-class
#include <objc/runtime.h>

@interface NSObject {
  Class isa;
}
+ (int)origin;
@end

@interface NSThing : NSObject
@end

@implementation NSThing
@end

@implementation NSObject
+ (int)origin {
  return 7;
}
@end
