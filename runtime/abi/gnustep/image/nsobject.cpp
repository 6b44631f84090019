#include "abi/gnustep/image/placeholder.h"

MINIOBJC_PLACEHOLDER(NSObject);

extern "C" {
[[gnu::weak, gnu::visibility("hidden")]] extern char thisImage asm(".objc_init");
void __objc_load(void *image);
}

// clang loads an image among its other constructors, in link order. On Apple's systems, every one
// of those can already use the image's classes.
[[gnu::constructor(101)]] static void loadEarly() {
  if (&thisImage)
    __objc_load(&thisImage);
}
