#include "classes.h"

#include <stdio.h>
#include <string.h>

@implementation Small
- (void)ping {
}
@end

@implementation Traveller
@end

Class beginSubclass(Class superclass) {
  static long made;
  char name[32];
  snprintf(name, sizeof name, "Made%ld", made++);
  // ObjFW keeps the pointer to the name.
  Class cls = objc_allocateClassPair(superclass, strdup(name), 0);
  EXPECT(cls);
  return cls;
}

Class makeDescendant(long depth) {
  Class cls = [Small class];
  for (long level = 0; level < depth; ++level) {
    cls = beginSubclass(cls);
    objc_registerClassPair(cls);
  }
  return cls;
}

void doNothing(UNUSED id self, UNUSED SEL selector) {}
