// The calls that clang emits for this ABI alone.
#include "dispatch/initialize.h"

using namespace miniobjc;

// Direct class methods call this, having no message to set off +initialize.
void objc_send_initialize(id object) {
  if (Class cls = classOf(object))
    initialized(cls);
}

MINIOBJC_API void objc_getPropertyStruct(void *to, const void *ivar, ptrdiff_t size, BOOL atomic,
                                         BOOL hasStrong) {
  objc_copyStruct(to, ivar, size, atomic, hasStrong);
}

MINIOBJC_API void objc_setPropertyStruct(void *ivar, const void *from, ptrdiff_t size, BOOL atomic,
                                         BOOL hasStrong) {
  objc_copyStruct(ivar, from, size, atomic, hasStrong);
}

MINIOBJC_API void objc_copyPropertyStruct(void *to, const void *from, ptrdiff_t size, BOOL atomic,
                                          BOOL hasStrong) {
  objc_copyStruct(to, from, size, atomic, hasStrong);
}

MINIOBJC_API void objc_getCppObjectAtomic(void *to, const void *ivar,
                                          void (*assign)(void *, const void *)) {
  objc_copyCppObjectAtomic(to, ivar, assign);
}

MINIOBJC_API void objc_setCppObjectAtomic(void *ivar, const void *from,
                                          void (*assign)(void *, const void *)) {
  objc_copyCppObjectAtomic(ivar, from, assign);
}
