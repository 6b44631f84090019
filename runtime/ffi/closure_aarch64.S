// The entry to a libffi closure, for arm64.
#include "dispatch/assembly.inc"
#include "dispatch/trampoline.h"

// The slot is an ffi_go_closure, which libffi expects in the static chain register.
.macro ENTER_CLOSURE
  adr x18, SLOT
  ldr x17, [x18]
  br x17
.endm

STUB_TABLE miniobjc_closureStubs, ENTER_CLOSURE
