// The methods of nil, and the entry to a libffi closure, for arm64.
#include "dispatch/assembly.inc"
#include "dispatch/trampoline.h"

  .hidden miniobjc_nilMethod, miniobjc_nilMethodX87, miniobjc_nilMethodX87Pair
FUNCTION miniobjc_nilMethod
  mov x0, #0
  b objc_msgSend
END miniobjc_nilMethod

ALIAS miniobjc_nilMethodX87, miniobjc_nilMethod
ALIAS miniobjc_nilMethodX87Pair, miniobjc_nilMethod

// The slot is an ffi_go_closure, which libffi expects in the static chain register.
STUB miniobjc_closureStub
  adr x18, .Lslot_miniobjc_closureStub
  ldr x17, [x18]
  br x17
END_STUB miniobjc_closureStub
