// clang 19 refers to the bounds of the section of string literals, yet emits no such section if
// every literal fits in a tagged pointer. The linker script asks for this empty one, to make it.
asm(".pushsection __objc_constant_string, \"awR\"\n"
    ".balign 8\n"
    ".globl miniobjc_emptyLiteral\n"
    ".hidden miniobjc_emptyLiteral\n"
    "miniobjc_emptyLiteral: .zero 32\n"
    ".popsection\n");
