// objc_msgSend and its kin for x86-64. Only r10 and r11 are free: rax counts the vector arguments
// of a variadic call. model/cache.h says why the probe needs no lock.
//
// A "stret" variant has the result's address in rdi, so its receiver and selector are one register
// further on.
#include "dispatch/assembly.inc"
#include "dispatch/offsets.h"

// Jumps to the method that the class in r10 has cached for `selector`, or to `miss`.
.macro PROBE selector, miss
  movl CLASS_BUCKET_MASK(%r10), %r11d // before the buckets
  andl (\selector), %r11d
  addq CLASS_BUCKETS(%r10), %r11
  movq (\selector), %r10
1:
  cmpq (%r11), %r10
  jne 2f
  jmpq *BUCKET_IMP(%r11)
2:
  cmpq $BUCKET_KEY_END, (%r11)
  jb \miss
  cmoveq BUCKET_IMP(%r11), %r11
  je 1b
  addq $BUCKET_SIZE, %r11
  jmp 1b
.endm

.macro SEND name, receiver, lowByte, selector, stret=0, x87=0
FUNCTION \name, 6
  testq \receiver, \receiver
  jz 5f
  testb $TAG_MASK, \lowByte
  jnz 4f
  movq (\receiver), %r11
  movabsq $ISA_CLASS_MASK, %r10
  andq %r11, %r10
  testb $ISA_PACKED_BIT, %r11b
  cmovzq %r11, %r10
3:
  PROBE \selector, 6f
4:
  movq \receiver, %r11
  andl $TAG_MASK, %r11d
  leaq miniobjc_taggedClasses(%rip), %r10
  movq (%r10, %r11, 8), %r10
  testq %r10, %r10
  jnz 3b
6:
  xorl %r10d, %r10d
  leaq miniobjc_resolveSend(%rip), %r11
  jmp resolveAndJump\stret
5:
  RETURN_ZERO \stret, \x87
END \name
.endm

// `target` points to an objc_super, and is replaced by its receiver. The method runs even for nil:
// compilers rely on that, and use one variant whatever the result leaves on the x87 stack.
.macro SEND_SUPER name, target, selector, skip, stret=0
FUNCTION \name, 6
  movq SUPER_CLASS(\target), %r10
  .if \skip
  movq CLASS_SUPERCLASS(%r10), %r10
  .endif
  movq %r10, -8(%rsp) // in the red zone, for a miss
  movq SUPER_RECEIVER(\target), \target
  PROBE \selector, 6f
6:
  movq -8(%rsp), %r10
  leaq miniobjc_resolveSend(%rip), %r11
  jmp resolveAndJump\stret
END \name
.endm

.macro FORWARD name, stret
FUNCTION \name
  leaq miniobjc_resolveForward(%rip), %r11
  jmp resolveAndJump\stret
END \name
.endm

.macro INVOKE name, method
FUNCTION \name
  movq METHOD_IMP(\method), %r11
  movq METHOD_SELECTOR(\method), \method
  jmpq *%r11
END \name
.endm

.macro EACH_INTEGER_ARGUMENT action
  .set slot, 0
  .irp register, rdi, rsi, rdx, rcx, r8, r9, rax
  .set slot, slot - 8
  .ifc \action, save
  movq %\register, slot(%rbp)
  .else
  movq slot(%rbp), %\register
  .endif
  .endr
.endm

// XSAVE's components for the argument registers at full width: SSE, AVX and the top of zmm0-15.
// They end below 1,664 bytes on every processor. Its header must start out zero.
#define WIDE_VECTORS 0x46
#define XSAVE_SIZE 1664
#define XSAVE_MXCSR 24
#define XSAVE_HEADER 512

// Calls the C++ function in r11 as (id *receiver, SEL, bool stret, Class r10), and jumps to the IMP
// it returns with every argument as it was, except that the function may replace the receiver.
.macro RESOLVE_AND_JUMP stret
  .p2align 4
  .type resolveAndJump\stret, %function
resolveAndJump\stret:
  .cfi_startproc
  pushq %rbp
  .cfi_def_cfa_offset 16
  .cfi_offset %rbp, -16
  movq %rsp, %rbp
  .cfi_def_cfa_register %rbp
  subq $64 + XSAVE_SIZE, %rsp
  andq $-64, %rsp
  EACH_INTEGER_ARGUMENT save

  // XSAVE is slow, so ask first whether anything is in the upper halves, if the processor can say.
  movl miniobjc_wideVectors(%rip), %eax
  cmpb $0, miniobjc_canAskVectorUse(%rip)
  je 1f
  movl $1, %ecx
  xgetbv
  andl miniobjc_wideVectors(%rip), %eax
1:
  movl %eax, -60(%rbp)
  testl %eax, %eax
  jnz 2f
  .irp n, 0, 1, 2, 3, 4, 5, 6, 7
  movaps %xmm\n, 16 * \n(%rsp)
  .endr
  jmp 3f
2:
  xorl %edx, %edx
  .irp n, 0, 1, 2, 3, 4, 5, 6, 7
  movq %rdx, XSAVE_HEADER + 8 * \n(%rsp)
  .endr
  movl $WIDE_VECTORS, %eax
  xsave (%rsp)
3:
  leaq -8 - 8 * \stret(%rbp), %rdi
  movq -8(%rdi), %rsi
  movl $\stret, %edx
  movq %r10, %rcx
  callq *%r11
  movq %rax, %r11

  cmpl $0, -60(%rbp)
  jne 5f
  // A wide argument that was zero above 128 bits must be so again.
  cmpl $0, miniobjc_wideVectors(%rip)
  je 4f
  vzeroupper
4:
  .irp n, 0, 1, 2, 3, 4, 5, 6, 7
  movaps 16 * \n(%rsp), %xmm\n
  .endr
  jmp 6f
5:
  xorl %edx, %edx
  movl $WIDE_VECTORS, %eax
  stmxcsr XSAVE_MXCSR(%rsp) // or a floating-point mode that +initialize set would be undone
  xrstor (%rsp)
6:
  EACH_INTEGER_ARGUMENT restore
  leave
  .cfi_def_cfa %rsp, 8
  .cfi_restore %rbp
  jmpq *%r11
END resolveAndJump\stret
.endm

SEND objc_msgSend, %rdi, %dil, %rsi
SEND objc_msgSend_fpret, %rdi, %dil, %rsi, x87=1
SEND objc_msgSend_fp2ret, %rdi, %dil, %rsi, x87=2
SEND objc_msgSend_stret, %rsi, %sil, %rdx, stret=1
SEND_SUPER objc_msgSendSuper, %rdi, %rsi, skip=0
SEND_SUPER objc_msgSendSuper2, %rdi, %rsi, skip=1
SEND_SUPER objc_msgSendSuper_stret, %rsi, %rdx, skip=0, stret=1
SEND_SUPER objc_msgSendSuper2_stret, %rsi, %rdx, skip=1, stret=1
FORWARD _objc_msgForward, 0
FORWARD _objc_msgForward_stret, 1
INVOKE method_invoke, %rsi
INVOKE method_invoke_stret, %rdx
RESOLVE_AND_JUMP 0
RESOLVE_AND_JUMP 1
