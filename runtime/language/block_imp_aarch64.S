// Turns a call of a method, (self, _cmd, ...), into a call of the block in the stub's slot,
// (block, self, ...). The other arguments stay where they are, and so does a result's address.
#include "dispatch/assembly.inc"
#include "dispatch/trampoline.h"
#include "language/block_imp.h"

.macro CALL_BLOCK
  mov x1, x0
  ldr x0, SLOT
  ldr x17, [x0, #BLOCK_INVOKE]
  br x17
.endm

STUB_TABLE miniobjc_blockStubs, CALL_BLOCK
ALIAS miniobjc_blockStubsStret, miniobjc_blockStubs
  .hidden miniobjc_blockStubsStret
