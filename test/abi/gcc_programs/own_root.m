// Written for GCC's own headers. Compiled once as the program, and once with -DROOT as the module
// that defines its NSObject and is linked after it.
// Flags: -Wno-objc-root-class
#import <objc/NXConstStr.h>
#include <objc/runtime.h>

#include <stdio.h>

@interface NSObject {
  Class isa;
}
+ (id)make;
@end

#ifdef ROOT

@implementation NSObject
+ (id)make {
  return class_createInstance(self, 0);
}
@end

#else

@interface Thing : NSObject
@end
@implementation Thing
@end

int main(void) {
  id thing = [Thing make];
  @try {
    @throw thing;
  } @catch (NSObject *caught) {
    printf("%s %s\n", class_getName(object_getClass(caught)), [(id) @"caught" cString]);
  }
  object_dispose(thing);
  return 0;
}

#endif
