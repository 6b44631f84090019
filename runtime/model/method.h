// Finding and changing methods. Everything here needs classesLock.
#pragma once

#include "model/class.h"

namespace miniobjc {

// Gives a class a method, which hides any it already has for the selector. `types` is not copied.
void defineMethod(Class cls, SEL selector, IMP imp, const char *types);

// Search a realized class, then its superclasses. Null if none has the method.
Method findMethod(Class cls, const Selector *key);
IMP findImp(Class cls, const Selector *key);

// Looks up again all that a class and its subclasses have cached.
void refreshCaches(Class cls);

} // namespace miniobjc

// Changes whenever a method does, for libobjc2's clients that keep IMPs of their own.
// <objc/slot.h> declares it with C's atomic type.
MINIOBJC_EXTERN std::atomic<uint64_t> methodsVersion asm("objc_method_cache_version");
