// Further features that only miniobjc and libobjc2 have.
#include "classes.h"

#include <stdint.h>

#ifdef ROOT_LIBOBJC2
#define REGISTER_TAGGED_CLASS objc_registerSmallObjectClass_np
#else
#include <miniobjc/isa.h>
#define REGISTER_TAGGED_CLASS miniobjc_register_tagged_class
#endif

@interface Forwarder : Root {
@public
  id target;
}
@end

@implementation Forwarder
- (id)forwardingTargetForSelector:(SEL)selector {
  return target;
}
@end

CASE("forward/target", "send through -forwardingTargetForSelector:") {
  Forwarder *forwarder = [[Forwarder alloc] init];
  forwarder->target = [[Small alloc] init];
  TIMED { [(id)forwarder ping]; }
  objc_release(forwarder->target);
  objc_release(forwarder);
}

enum { Tag = 1, TagBits = 3 };

@interface Tagged : Root
@end

@implementation Tagged
+ (void)initialize {
  EXPECT(REGISTER_TAGGED_CLASS(self, Tag));
}
- (uintptr_t)payload {
  return (uintptr_t)self >> TagBits;
}
@end

CASE("send/tagged", "send to a tagged pointer") {
  [Tagged class];
  Tagged *object = (Tagged *)((uintptr_t)42 << TagBits | Tag);
  TIMED { EXPECT([object payload] == 42); }
}

CASE("exception/cxx", "C++ throw + @catch (...)") {
  TIMED {
    @try {
      throwFromCxx();
    } @catch (...) {
      KEEP(run);
    }
  }
}
