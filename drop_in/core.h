// How a drop-in library reaches libminiobjc, beyond its public headers.
#pragma once

#include <objc/runtime.h>

#include <dlfcn.h>
#include <stdatomic.h>

// libminiobjc's function of a name that the drop-in library defines too. It is found at its first
// use, because another library's +load may call it before our constructors have run.
#define CORE(function)                                                                             \
  __extension__({                                                                                  \
    static void *_Atomic found;                                                                    \
    if (!found)                                                                                    \
      found = dlsym(RTLD_NEXT, #function);                                                         \
    (__typeof__(function) *)found;                                                                 \
  })

// The first selector with this name and no types that a compiler emitted or this function returned.
SEL miniobjc_firstPlainSelector(const char *name);

// Whether the runtime made the protocol, and no image has declared it.
bool miniobjc_isStandInProtocol(Protocol *protocol);

// Leaves the constructors and destructors of C++ ivars to the program, in classes compiled by GCC.
void miniobjc_replaceGcc(void);

// Picks the IMP for a message from all the methods with its name, of which the nearest is first.
// NULL means that the nearest takes every message with that name, and may be cached.
typedef IMP MethodChooser(Class cls, SEL selector, const Method *methods, size_t count);

// Has `chooser` asked about names that are used with several encodings, and lets stack blocks get
// counting messages.
void miniobjc_replaceLibobjc2(MethodChooser *chooser);
