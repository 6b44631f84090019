// Turns a call of a method, (self, _cmd, ...), into a call of the block in the stub's slot,
// (block, self, ...). The other arguments stay where they are, and so does a result's address.
#include "dispatch/assembly.inc"
#include "dispatch/trampoline.h"
#include "language/block_imp.h"

.macro BLOCK_STUB name
STUB \name
  mov x1, x0
  ldr x0, .Lslot_\name
  ldr x17, [x0, #BLOCK_INVOKE]
  br x17
END_STUB \name
.endm

BLOCK_STUB miniobjc_blockStub
BLOCK_STUB miniobjc_blockStubStret
