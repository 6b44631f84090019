// The entry to a libffi closure, for x86-64.
#include "dispatch/assembly.inc"
#include "dispatch/trampoline.h"

// The slot is an ffi_go_closure, which libffi expects in the static chain register.
STUB miniobjc_closureStub
  leaq .Lslot_miniobjc_closureStub(%rip), %r10
  jmpq *(%r10)
END_STUB miniobjc_closureStub
