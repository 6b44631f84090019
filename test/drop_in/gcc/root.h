// These tests also compile with GCC's own headers and pass on its runtime: see abi/gcc_programs.
#include "check.h"

#include <objc/Object.h>
#include <objc/message.h>
#include <objc/runtime.h>

#include <stdlib.h>
#include <string.h>

@interface Root {
  Class isa;
}
+ (id)new;
@end

@implementation Root
+ (id)new {
  return class_createInstance(self, 0);
}
@end
