// The linker is told to put this object in every image, by the name miniobjc_emptyLiteral.

// clang 19 refers to the bounds of the section of string literals, yet emits no such section if
// every literal fits in a tagged pointer. This makes one.
asm(".pushsection __objc_constant_string, \"awR\"\n"
    ".balign 8\n"
    ".globl miniobjc_emptyLiteral\n"
    ".hidden miniobjc_emptyLiteral\n"
    "miniobjc_emptyLiteral: .zero 32\n"
    ".popsection\n");

// Weak, so that a program with no Objective-C does not come to need the runtime.
extern "C" {
[[gnu::weak, gnu::visibility("hidden")]] extern char thisImage asm(".objc_init");
[[gnu::weak]] void __objc_load(void *image);
}

// clang loads an image among its other constructors, in link order. On Apple's systems, every one
// of those can already use the image's classes.
[[gnu::used, gnu::section(".init_array.00001")]] static void (*initializer)() = [] {
  if (&thisImage)
    __objc_load(&thisImage);
};
