// String literals as clang emits them, for programs with no Foundation. These need classesLock.
#pragma once

#include "abi/gnustep/metadata.h"

namespace miniobjc::gnustep {

// Rewrites a literal in the layout of the built-in class.
void adoptLiteral(StringData &string);

// Gives a class to the literals that clang packs into tagged pointers, unless they have one.
void provideTinyStrings();

} // namespace miniobjc::gnustep
