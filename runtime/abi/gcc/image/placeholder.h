// Link symbols for the built-in classes that a Foundation defines too. The linker copies one into
// an image only if nothing else has defined it, and it tells the runtime so before the image's
// modules load. They are hidden, because an exported one is the sign of a Foundation.
#pragma once

#include <objc/objc.h>

MINIOBJC_EXTERN void miniobjc_notePlaceholder(const char *name);

#define MINIOBJC_GCC_PLACEHOLDER(name)                                                             \
  [[gnu::constructor(101)]] static void notePlaceholder() { miniobjc_notePlaceholder(#name); }     \
  extern "C" [[gnu::weak, gnu::visibility("hidden")]] const long __objc_class_name_##name = 0
