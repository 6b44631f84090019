// String literals. clang puts them in a section that may be read-only and that has no bounds, so
// the loader cannot change their isa: the symbol they point to has to be a working class.
#pragma once

#include "abi/loading.h"

MINIOBJC_EXTERN objc_class appleLiteralClass asm("OBJC_CLASS_$_NSConstantString");

namespace miniobjc::apple {

// Makes it a subclass of a Foundation's NSString, or else of the built-in NSConstantString.
void addLiteralClass(ImageLoad &image, bool hasNSString);

} // namespace miniobjc::apple
