#include "check.h"

#include <objc/runtime.h>

OBJC_ROOT_CLASS
@interface Root {
  Class isa;
}
@end

static void doNothing(void) {}

@implementation Root
+ (BOOL)resolveInstanceMethod:(SEL)selector {
  return class_addMethod(self, selector, MINIOBJC_IMP(doNothing), "v@:");
}
@end

TEST(reflection_asks_the_resolver_of_any_root_class) {
  Class root = objc_getClass("Root");
  CHECK(class_respondsToSelector(root, sel_registerName("first")));
  CHECK(class_getInstanceMethod(root, sel_registerName("second")) != NULL);
}
