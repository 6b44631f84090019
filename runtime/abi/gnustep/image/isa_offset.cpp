// What code that reads the `isa` ivar of a built-in root class links to.
#include <miniobjc/import.h>

asm(MINIOBJC_HIDDEN_WORDS(".data", "\"__objc_ivar_offset_NSObject.isa.#\"", "0")
        MINIOBJC_HIDDEN_WORDS(".data", "\"__objc_ivar_offset_Object.isa.#\"", "0"));
