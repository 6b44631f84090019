// Blocks, which only miniobjc and libobjc2 have in the runtime.
#include "classes.h"

#include <objc/blocks_runtime.h>

CASE("block/copy", "block copy + release", .target = 3) {
  Small *captured = [[Small alloc] init];
  TIMED {
    _Block_release(_Block_copy(^{
      [captured ping];
    }));
  }
  objc_release(captured);
}

CASE("block/variable", "block copy + call + release, __block variable") {
  TIMED {
    __block int calls = 0;
    void (^block)(void) = _Block_copy(^{
      ++calls;
    });
    block();
    _Block_release(block);
    EXPECT(calls == 1);
  }
}

CASE("block/method", "send to a method made from a block") {
  Class cls = beginSubclass([Small class]);
  IMP method = imp_implementationWithBlock(^(id self) {
    KEEP(self);
  });
  class_addMethod(cls, @selector(ping), method, VOID_METHOD);
  objc_registerClassPair(cls);
  Small *object = [[cls alloc] init];
  TIMED { [object ping]; }
  objc_release(object);
}
