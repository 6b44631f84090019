// The trampolines of forward.c. The two blocks have the layouts that GCC gives to the results of
// __builtin_apply_args and __builtin_apply, which only GCC could compile.
#include "dispatch/assembly.inc"

#define FRAME 200

.macro FORWARD name, stret
FUNCTION \name
  .hidden \name
  subq $FRAME, %rsp
  .cfi_adjust_cfa_offset FRAME
  .set slot, 8
  .irp register, rax, rdx, rcx, rsi, rdi
  movq %\register, slot(%rsp)
  .set slot, slot + 8
  .endr
  .irp n, 0, 1, 2, 3, 4, 5, 6, 7
  movaps %xmm\n, 48 + 16 * \n(%rsp)
  .endr
  movq %r8, 176(%rsp)
  movq %r9, 184(%rsp)
  leaq FRAME + 8(%rsp), %rax // the arguments on the stack
  movq %rax, (%rsp)
  .if \stret
  movq %rsi, %rdi
  movq %rdx, %rsi
  .endif
  movq %rsp, %rdx
  callq sendForward
  movq 40(%rsp), %rdi
  addq $FRAME, %rsp
  .cfi_adjust_cfa_offset -FRAME
  .if !\stret
  testq %rax, %rax
  jz 1f
  movq 8(%rax), %rdx
  movups 64(%rax), %xmm0
  movups 80(%rax), %xmm1
  movq (%rax), %rax
  ret
1:
  .endif
  RETURN_ZERO \stret
END \name
.endm

FORWARD forwardInRegisters, 0
FORWARD forwardInMemory, 1
