// What a thread's autorelease pools hold, for a debugger to call.
#include "object/autorelease.h"

#include <objc/objc-arc.h>

using namespace miniobjc;

void _objc_autoreleasePoolPrint() {
  warn("%zu releases pending in the pools of this thread", pools.objects.size());
  for (id object : pools.objects.items())
    warn("  %p %s", static_cast<void *>(object), object_getClassName(object));
}
