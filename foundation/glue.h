// What the parts of libminiobjc-foundation share. The library adapts a GNUstep Base that GCC
// compiled to what ARC code expects of a Foundation: see docs/foundation.md.
#pragma once

#include <miniobjc/objc.hpp>
#include <objc/objc-arc.h>

#include <dlfcn.h>

// Marks a symbol that this library exports. Most take the place of the Foundation's own, for the
// Foundation too, because this library comes first in the dynamic linker's search.
#define MINIOBJC_EXPORT extern "C" [[gnu::visibility("default")]]

extern "C" {
extern objc_object *const NSGenericException, *const NSInvalidArgumentException,
                                                  *const NSRangeException;
}

namespace miniobjc::foundation {

// These two run before the Foundation makes its first object, which may be before the constructors
// of this library. They send no message.
void adoptRootClass(Class root);
void adoptPools();

// These run once the Foundation has loaded.
void adoptLiterals();
void adoptForwarding();
void adoptTimers();
void adoptWeakTables();
void adoptWeakArrays();

inline Class classNamed(const char *name) { return objc_getRequiredClass(name); }
inline Class metaclassOf(Class cls) { return object_getClass(reinterpret_cast<id>(cls)); }

// The Foundation's function behind one that this library exports.
template <class Function> Function *displaced(Function &, const char *name) {
  return reinterpret_cast<Function *>(dlsym(RTLD_NEXT, name));
}

[[noreturn]] inline void raise(id name, const std::string &reason) {
  id text = send<id>(classNamed("NSString"), "stringWithUTF8String:"_sel, reason.c_str());
  send(send<id>(classNamed("NSException"), "exceptionWithName:reason:userInfo:"_sel, name, text,
                nullptr),
       "raise"_sel);
  __builtin_trap();
}

} // namespace miniobjc::foundation
