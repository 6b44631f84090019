// What a client of libobjc2 may ask about, and the answers for what this runtime does not have.
#include "base/fatal.h"

#include <objc/capabilities.h>
#include <objc/hooks.h>
#include <objc/objc-auto.h>

#include <cerrno>

int objc_test_capability(int capability) {
  switch (capability) {
  case OBJC_CAP_TYPE_DEPENDENT_DISPATCH:
  case OBJC_CAP_LOW_MEMORY:
  case OBJC_CAP_GARBAGE_COLLECTION:
    return 0;
  default:
    return capability >= 0 && capability < OBJC_CAP_TRACING;
  }
}

int objc_registerTracingHook(SEL, objc_tracing_hook) { return ENOTSUP; }

BOOL objc_collectingEnabled() { return NO; }
BOOL objc_collecting_enabled() { return NO; }

// Without these, the dynamic linker would name a missing symbol and not the reason.
#define MINIOBJC_NEEDS_COLLECTOR(name)                                                             \
  MINIOBJC_EXTERN void name() {                                                                    \
    miniobjc::fatal("%s needs garbage collection, which is unsupported", __func__);                \
  }
MINIOBJC_NEEDS_COLLECTOR(objc_allocate_object)
MINIOBJC_NEEDS_COLLECTOR(objc_assertRegisteredThreadWithCollector)
MINIOBJC_NEEDS_COLLECTOR(objc_assign_global)
MINIOBJC_NEEDS_COLLECTOR(objc_assign_ivar)
MINIOBJC_NEEDS_COLLECTOR(objc_assign_strongCast)
MINIOBJC_NEEDS_COLLECTOR(objc_assign_weak)
MINIOBJC_NEEDS_COLLECTOR(objc_atomicCompareAndSwapGlobal)
MINIOBJC_NEEDS_COLLECTOR(objc_atomicCompareAndSwapGlobalBarrier)
MINIOBJC_NEEDS_COLLECTOR(objc_atomicCompareAndSwapInstanceVariable)
MINIOBJC_NEEDS_COLLECTOR(objc_atomicCompareAndSwapInstanceVariableBarrier)
MINIOBJC_NEEDS_COLLECTOR(objc_atomicCompareAndSwapPtr)
MINIOBJC_NEEDS_COLLECTOR(objc_atomicCompareAndSwapPtrBarrier)
MINIOBJC_NEEDS_COLLECTOR(objc_clear_stack)
MINIOBJC_NEEDS_COLLECTOR(objc_collect)
MINIOBJC_NEEDS_COLLECTOR(objc_finalizeOnMainThread)
MINIOBJC_NEEDS_COLLECTOR(objc_is_finalized)
MINIOBJC_NEEDS_COLLECTOR(objc_memmove_collectable)
MINIOBJC_NEEDS_COLLECTOR(objc_read_weak)
MINIOBJC_NEEDS_COLLECTOR(objc_registerThreadWithCollector)
MINIOBJC_NEEDS_COLLECTOR(objc_set_collection_ratio)
MINIOBJC_NEEDS_COLLECTOR(objc_set_collection_threshold)
MINIOBJC_NEEDS_COLLECTOR(objc_startCollectorThread)
MINIOBJC_NEEDS_COLLECTOR(objc_unregisterThreadWithCollector)
