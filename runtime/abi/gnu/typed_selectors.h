// Selectors that carry a type encoding. Dispatch ignores it; a Foundation reads it to forward.
#pragma once

#include "model/selector.h"

namespace miniobjc::gnu {

// Replaces the name in a selector that a compiler emitted with its key, and records its encoding.
void loadSelector(objc_selector &selector);

// The selector for this name and encoding. Null types give the plain one, and a null name null.
SEL registerTypedSelector(const char *name, const char *types);

// A selector for each encoding that the name is known with, oldest first. There is only one if they
// all describe the same call.
Vector<SEL> typedSelectorsNamed(const char *name);

} // namespace miniobjc::gnu
