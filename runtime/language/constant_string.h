// NSConstantString: the class of string literals, until a Foundation brings its own.
#pragma once

#include "model/class.h"

namespace miniobjc {

// A loader whose compiler emits another layout rewrites its literals, or gives them a subclass
// whose -_literal returns one of these.
struct StringLiteral {
  Class isa;
  const char *bytes; // UTF-8
  uint32_t size;
};

[[gnu::visibility("hidden")]] extern objc_class stringClass;

// An autoreleased copy: a Foundation's NSString if there is one, or else of a subclass of the
// above.
id makeString(const char *text);

} // namespace miniobjc
