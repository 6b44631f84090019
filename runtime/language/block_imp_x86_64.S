// Turns a call of a method, (self, _cmd, ...), into a call of the block in the stub's slot,
// (block, self, ...). The other arguments stay where they are.
#include "dispatch/assembly.inc"
#include "dispatch/trampoline.h"
#include "language/block_imp.h"

.macro BLOCK_STUB name, first, second
STUB \name
  movq \first, \second
  movq .Lslot_\name(%rip), \first
  jmpq *BLOCK_INVOKE(\first)
END_STUB \name
.endm

BLOCK_STUB miniobjc_blockStub, %rdi, %rsi
BLOCK_STUB miniobjc_blockStubStret, %rsi, %rdx
