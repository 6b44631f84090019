// Macros for assembly files: function boundaries, the result for nil, landing pads and their notes.

.macro LANDING_PAD
#ifdef __x86_64__
  endbr64
#elif defined(__aarch64__)
  hint #34 // bti c
#else
#error "this architecture needs code here"
#endif
.endm

.macro FUNCTION name, alignment=4
  .text
  .p2align \alignment
  .globl \name
  .type \name, %function
\name:
  .cfi_startproc
  LANDING_PAD
.endm

.macro END name
  .cfi_endproc
  .size \name, . - \name
.endm

.macro ALIAS name, target
  .globl \name
  .type \name, %function
  .set \name, \target
.endm

#ifdef __x86_64__
// Returns zero in every register that can hold a result. `x87` is how many long doubles it has.
.macro RETURN_ZERO stret=0, x87=0
  .if \stret
  movq %rdi, %rax
  .else
  xorl %eax, %eax
  .endif
  xorl %edx, %edx
  xorps %xmm0, %xmm0
  xorps %xmm1, %xmm1
  .rept \x87
  fldz
  .endr
  ret
.endm
#endif

// The linker drops a protection from the whole library unless every object claims it.
  .pushsection .note.gnu.property, "a"
  .p2align 3
  .long 4, 16, 5 // name size, descriptor size, NT_GNU_PROPERTY_TYPE_0
  .asciz "GNU"
#ifdef __x86_64__
  .long 0xc0000002, 4, 3, 0 // IBT and shadow stack
#elif defined(__aarch64__)
  .long 0xc0000000, 4, 1, 0 // BTI
#else
#error "this architecture needs code here"
#endif
  .popsection

  .pushsection .note.GNU-stack, "", %progbits
  .popsection
