// The class's own symbol is in the shared runtime: see literals.h.
#include <miniobjc/import.h>

asm(MINIOBJC_NAMED_STRUCT("OBJC_METACLASS_$_NSConstantString", "NSConstantString", "0", "1"));
