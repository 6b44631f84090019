// Which built-in classes a module gets when it names one.
#pragma once

#include "model/class.h"

namespace miniobjc::gcc {

// These need classesLock.

// Defines NXConstantString, the first time.
void provideStringClass();

// A module defines a class with this name, so a built-in class gives the name up.
void noteDefinition(const char *name);
// A module has a link-time reference to the class with this name. If the linker did not resolve it
// to our placeholder, the program has such a class of its own, in a module that may come later.
void noteLinkedReference(const char *name);

} // namespace miniobjc::gcc
