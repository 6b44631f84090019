// The sends that clang emits under -fno-objc-legacy-dispatch. In place of the selector they get a
// MessageReference: see image/register.cpp.
#include "dispatch/assembly.inc"

.macro FIXUP name, reference
FUNCTION \name\()_fixup
  movq 8(\reference), \reference
  jmp \name
END \name\()_fixup
.endm

FIXUP objc_msgSend, %rsi
FIXUP objc_msgSend_fpret, %rsi
FIXUP objc_msgSend_fp2ret, %rsi
FIXUP objc_msgSend_stret, %rdx
FIXUP objc_msgSendSuper2, %rsi
FIXUP objc_msgSendSuper2_stret, %rdx
