// The Foundation's NSTimer never releases its block, and so keeps all that the block has captured.
#include "glue.h"

namespace miniobjc::foundation {

void adoptTimers() {
  Class cls = classNamed("NSTimer");
  Ivar ivar = class_getInstanceVariable(cls, "_block");
  const Implementation<void()> original(cls, "invalidate"_sel);
  replaceMethod(cls, "invalidate", [=](id self) {
    // The block may be what is invalidating the timer.
    objc_autorelease(object_getIvar(self, ivar));
    object_setIvar(self, ivar, nullptr);
    original(self);
  });
}

} // namespace miniobjc::foundation
