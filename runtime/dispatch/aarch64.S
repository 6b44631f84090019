// objc_msgSend and its kin for arm64. x9 to x17 are free. model/cache.h says why the probe needs no
// lock. A struct result's address has a register of its own, x8, so there are no variants.
#include "dispatch/assembly.inc"
#include "dispatch/offsets.h"

// Jumps to the method that the class in x15 has cached for the selector, or to `miss`.
//
// The processor may reorder loads, but not one whose address depends on another's value. So the
// buckets' address is made to depend on the mask, and the IMP's on the key, by adding a zero
// computed from each. That costs less than a barrier.
.macro PROBE miss
  ldr x9, [x1]
  ldr w10, [x15, #CLASS_BUCKET_MASK]
  eor x11, x10, x10
  add x11, x15, x11
  ldr x11, [x11, #CLASS_BUCKETS]
  and x10, x9, x10
  add x10, x11, x10
1:
  ldr x12, [x10]
  eor x13, x12, x9
  cbnz x13, 2f
  add x10, x10, x13
  ldr x17, [x10, #BUCKET_IMP]
  br x17
2:
  cbz x12, \miss
  add x10, x10, #BUCKET_SIZE
  cmp x12, #BUCKET_KEY_END
  csel x10, x11, x10, eq
  b 1b
.endm

.macro RESOLVE_WITH function
  adrp x16, \function
  add x16, x16, :lo12:\function
  b resolveAndJump
.endm

FUNCTION objc_msgSend, 6
  cbz x0, returnZero
  ands x9, x0, #TAG_MASK
  b.ne 4f
  ldr x14, [x0]
  and x15, x14, #ISA_CLASS_MASK
  tst x14, #ISA_PACKED_BIT
  csel x15, x15, x14, ne
3:
  PROBE 5f
4:
  adrp x10, miniobjc_taggedClasses
  add x10, x10, :lo12:miniobjc_taggedClasses
  ldr x15, [x10, x9, lsl #3]
  cbnz x15, 3b
5:
  mov x15, #0
  RESOLVE_WITH miniobjc_resolveSend
returnZero:
  mov x1, #0
  .irp n, 0, 1, 2, 3
  movi v\n\().2d, #0
  .endr
  ret
END objc_msgSend

// x0 points to an objc_super, and is replaced by its receiver. The method runs even for nil.
.macro SEND_SUPER name, skip
FUNCTION \name, 6
  ldp x0, x15, [x0, #SUPER_RECEIVER]
  .if \skip
  ldr x15, [x15, #CLASS_SUPERCLASS]
  .endif
  PROBE 5f
5:
  RESOLVE_WITH miniobjc_resolveSend
END \name
.endm

SEND_SUPER objc_msgSendSuper, skip=0
SEND_SUPER objc_msgSendSuper2, skip=1

FUNCTION _objc_msgForward
  RESOLVE_WITH miniobjc_resolveForward
END _objc_msgForward

FUNCTION method_invoke
  ldp x17, x1, [x1, #METHOD_IMP]
  br x17
END method_invoke

.macro EACH_ARGUMENT pair, single
  \pair x0, x1, [sp, #16]
  \pair x2, x3, [sp, #32]
  \pair x4, x5, [sp, #48]
  \pair x6, x7, [sp, #64]
  \single x8, [sp, #80]
  \pair q0, q1, [sp, #96]
  \pair q2, q3, [sp, #128]
  \pair q4, q5, [sp, #160]
  \pair q6, q7, [sp, #192]
.endm

// Calls the C++ function in x16 as (id *receiver, SEL, false, Class x15), and jumps to the IMP it
// returns with every argument as it was, except that the function may replace the receiver.
  .p2align 4
  .type resolveAndJump, %function
resolveAndJump:
  .cfi_startproc
  stp x29, x30, [sp, #-224]!
  .cfi_def_cfa_offset 224
  .cfi_offset x29, -224
  .cfi_offset x30, -216
  mov x29, sp
  EACH_ARGUMENT stp, str
  add x0, sp, #16
  mov w2, #0
  mov x3, x15
  blr x16
  mov x17, x0
  EACH_ARGUMENT ldp, ldr
  ldp x29, x30, [sp], #224
  .cfi_def_cfa_offset 0
  .cfi_restore x29
  .cfi_restore x30
  br x17
END resolveAndJump

ALIAS objc_msgSend_stret, objc_msgSend
ALIAS objc_msgSend_fpret, objc_msgSend
ALIAS objc_msgSend_fp2ret, objc_msgSend
ALIAS objc_msgSendSuper_stret, objc_msgSendSuper
ALIAS objc_msgSendSuper2_stret, objc_msgSendSuper2
ALIAS _objc_msgForward_stret, _objc_msgForward
ALIAS method_invoke_stret, method_invoke
