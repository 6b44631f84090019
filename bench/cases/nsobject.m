// What the built-in classes offer, for which no peer has a counterpart without a Foundation.
#include "classes.h"

#include <stdio.h>
#include <stdlib.h>

CASE("nsobject/kind", "-isKindOfClass:") {
  id object = [[Small alloc] init];
  Class root = [NSObject class];
  TIMED { EXPECT([object isKindOfClass:root]); }
  objc_release(object);
}

CASE("nsobject/responds", "-respondsToSelector:") {
  id object = [[Small alloc] init];
  TIMED { EXPECT([object respondsToSelector:@selector(ping)]); }
  objc_release(object);
}

CASE("nsobject/perform", "-performSelector:") {
  id object = [[Small alloc] init];
  TIMED { EXPECT([object performSelector:@selector(self)] == object); }
  objc_release(object);
}

CASE("nsobject/literal", "-length of a string literal") {
  TIMED { EXPECT([(id) @"too long for a tagged pointer" length] == 29); }
}

// For GNUstep's ABI, only a recent clang has direct methods.
#if __clang_major__ >= 19
@interface Direct : NSObject
+ (long)one __attribute__((objc_direct));
@end

@implementation Direct
+ (long)one {
  return 1;
}
@end

CASE("nsobject/direct", "call a direct class method") {
  TIMED { EXPECT([Direct one] == 1); }
}
#endif

@interface Resolver : NSObject
@end

@implementation Resolver
+ (BOOL)resolveInstanceMethod:(SEL)selector {
  return class_addMethod(self, selector, DO_NOTHING, VOID_METHOD);
}
@end

CASE("forward/resolve", "first send through +resolveInstanceMethod:", .size = 1000, .once = true) {
  SEL *selectors = makeArray(run->size, sizeof(SEL));
  for (long i = 0; i < run->size; ++i) {
    char name[64];
    snprintf(name, sizeof name, "resolved%ldOf%ld", i, run->size);
    selectors[i] = sel_registerName(name);
  }
  id object = [[Resolver alloc] init];
  TIMED_BATCH(run->size) {
    for (long i = 0; i < run->size; ++i)
      SEND_VOID(object, selectors[i]);
  }
  objc_release(object);
  free(selectors);
}
