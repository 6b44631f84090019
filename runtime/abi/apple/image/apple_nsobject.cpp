// Each built-in class has an object file to itself, which the linker takes only if the image has no
// other definition. A shared runtime that exported these would displace a Foundation's.
#include <miniobjc/import.h>

MINIOBJC_PLACEHOLDER_apple("NSObject", "0");
asm(MINIOBJC_HIDDEN_WORDS(".data", "OBJC_IVAR_$_NSObject.isa", "0"));
