// The entry to a libffi closure, for x86-64.
#include "dispatch/assembly.inc"
#include "dispatch/trampoline.h"

// The slot is an ffi_go_closure, which libffi expects in the static chain register.
.macro ENTER_CLOSURE
  leaq SLOT(%rip), %r10
  jmpq *(%r10)
.endm

STUB_TABLE miniobjc_closureStubs, ENTER_CLOSURE
