// Turns a call of a method, (self, _cmd, ...), into a call of the block in the stub's slot,
// (block, self, ...). The other arguments stay where they are.
#include "dispatch/assembly.inc"
#include "dispatch/trampoline.h"
#include "language/block_imp.h"

.macro CALL_BLOCK first=%rdi, second=%rsi
  movq \first, \second
  movq SLOT(%rip), \first
  jmpq *BLOCK_INVOKE(\first)
.endm

.macro CALL_BLOCK_STRET
  CALL_BLOCK %rsi, %rdx
.endm

STUB_TABLE miniobjc_blockStubs, CALL_BLOCK
STUB_TABLE miniobjc_blockStubsStret, CALL_BLOCK_STRET
