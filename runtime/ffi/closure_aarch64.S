// The entry to a libffi closure, for arm64.
#include "dispatch/assembly.inc"
#include "dispatch/trampoline.h"

// The slot is an ffi_go_closure, which libffi expects in the static chain register.
STUB miniobjc_closureStub
  adr x18, .Lslot_miniobjc_closureStub
  ldr x17, [x18]
  br x17
END_STUB miniobjc_closureStub
