// Translates the members of classes, categories and protocols.
#pragma once

#include "abi/gcc/metadata.h"

namespace miniobjc::gcc {

// Replaces each method's name with its typed selector, and returns the +load among them, if any.
// Forwarding asks for the types of a name whether or not its class has been used.
IMP registerMethods(MethodListData *instanceMethods, MethodListData *classMethods);

// These need classesLock.

void describeClass(Class cls);
// Whether it was compiled for this ABI.
inline bool isCompiledClass(Class cls) { return pairOf(cls).describe == describeClass; }
void describeCategory(const void *metadata, Class cls);
// In GCC's runtime, protocols inherit from Object. Gives them what a category adds to that class.
void lendToProtocols(const CategoryData &data);
// Turns a module's copy of a protocol, and of all it includes, into a working one.
void adoptProtocol(ProtocolData &data, bool hasOptionalMethods);

} // namespace miniobjc::gcc
