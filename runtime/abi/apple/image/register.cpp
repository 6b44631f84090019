// On macOS the dynamic linker tells the runtime of each image. Here this object does: the linker is
// told to put it in every image, by the name miniobjc_apple_image.
#include "abi/apple/sections.h"

using namespace miniobjc::apple;

// What a send through objc_msgSend_fixup or its kin points to. The selector starts as a name.
struct MessageReference {
  void (*send)();
  const void *selector;
};

#pragma GCC visibility push(hidden)
extern "C" {

// The linker defines these for each section that the image has. For one that it lacks, bfd would
// take those of its libraries and then refuse them as hidden. So it gets an empty one of each.
#define MINIOBJC_DECLARE_BOUNDS(Item, name)                                                        \
  asm(".pushsection objc_" #name ", \"aw\"\n.popsection");                                         \
  [[gnu::weak]] extern Item __start_objc_##name[];                                                 \
  [[gnu::weak]] extern Item __stop_objc_##name[];
MINIOBJC_APPLE_SECTIONS(MINIOBJC_DECLARE_BOUNDS)
MINIOBJC_DECLARE_BOUNDS(MessageReference, msgrefs)

void miniobjc_apple_image() {
  for (MessageReference &reference :
       miniobjc::Section<MessageReference>{__start_objc_msgrefs, __stop_objc_msgrefs})
    reference.selector = sel_registerName(static_cast<const char *>(reference.selector));
#define MINIOBJC_BOUNDS(Item, name) {__start_objc_##name, __stop_objc_##name},
  static constinit const Sections sections{MINIOBJC_APPLE_SECTIONS(MINIOBJC_BOUNDS)};
  miniobjc_load_apple_image(&sections);
}
}
#pragma GCC visibility pop

// Ahead of every constructor that the program can write, since those may send messages.
[[gnu::used,
  gnu::section(".init_array.00001")]] static void (*initializer)() = miniobjc_apple_image;

// With --gc-sections, lld drops a section that is reached only through its bounds. This names a
// script that keeps them, in a "dependent libraries" section that only lld reads.
asm(R"(.pushsection .deplibs, "MS", %0x6fff4c04, 1
       .asciz "libminiobjc-apple.ld"
       .popsection)");
