// The sends that clang emits under -fno-objc-legacy-dispatch. In place of the selector they get a
// MessageReference: see image/register.cpp.
#include "dispatch/assembly.inc"

.irp name, objc_msgSend, objc_msgSendSuper2
FUNCTION \name\()_fixup
  ldr x1, [x1, #8]
  b \name
END \name\()_fixup
.endr

ALIAS objc_msgSend_fpret_fixup, objc_msgSend_fixup
ALIAS objc_msgSend_fp2ret_fixup, objc_msgSend_fixup
ALIAS objc_msgSend_stret_fixup, objc_msgSend_fixup
ALIAS objc_msgSendSuper2_stret_fixup, objc_msgSendSuper2_fixup
