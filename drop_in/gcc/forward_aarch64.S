// The trampoline of forward.c. The two blocks have the layouts that GCC gives to the results of
// __builtin_apply_args and __builtin_apply, which only GCC could compile.
#include "dispatch/assembly.inc"

#define FRAME 224

FUNCTION forwardInRegisters
  .hidden forwardInRegisters
  stp x29, x30, [sp, #-FRAME]!
  .cfi_def_cfa_offset FRAME
  .cfi_offset x29, -FRAME
  .cfi_offset x30, -FRAME + 8
  mov x29, sp
  add x9, sp, #FRAME // the arguments on the stack
  stp x9, x8, [sp, #16]
  stp x0, x1, [sp, #32]
  stp x2, x3, [sp, #48]
  stp x4, x5, [sp, #64]
  stp x6, x7, [sp, #80]
  stp q0, q1, [sp, #96]
  stp q2, q3, [sp, #128]
  stp q4, q5, [sp, #160]
  stp q6, q7, [sp, #192]
  add x2, sp, #16
  bl sendForward
  ldp x29, x30, [sp], #FRAME
  .cfi_restore x29
  .cfi_restore x30
  .cfi_def_cfa_offset 0
  cbnz x0, 1f
  adrp x0, zeros
  add x0, x0, :lo12:zeros
1:
  ldp q0, q1, [x0, #16]
  ldp q2, q3, [x0, #48]
  ldp x0, x1, [x0]
  ret
END forwardInRegisters

ALIAS forwardInMemory, forwardInRegisters
  .hidden forwardInMemory

  .section .rodata
  .p2align 4
zeros:
  .zero 80
