// Nothing refers to Unused or to the category, so a linker that collects garbage could drop them.
#include "shape.h"

#include <objc/runtime.h>

#include <stdio.h>

@implementation Square
@end

@interface Unused : NSObject
@end
@implementation Unused
+ (void)load {
  printf("%s ", class_getName(objc_getClass("Unused")));
}
@end

@implementation Shape (Extension)
+ (void)load {
  printf("category ");
}
@end

int main(void) {
  @autoreleasepool {
    Square *square = [Square new];
    square.area = 9;
    square->corners = 4;
    printf("%d %d %s ", square->corners, square.area, [(id) @"square" UTF8String]);
    @try {
      [square fail];
    } @catch (NSConstantString *reason) {
      puts([reason UTF8String]);
    }
  }
}
