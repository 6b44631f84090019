// The methods of nil, and the entry to a libffi closure, for x86-64.
#include "dispatch/assembly.inc"
#include "dispatch/trampoline.h"

// rdi is either nil or the address of a result in memory, and belongs in rax both ways. So these
// are right even for a C++ class whose encoding hides that it is returned in memory.
.macro NIL_METHOD name, x87
  .hidden \name
FUNCTION \name
  RETURN_ZERO 1, \x87
END \name
.endm

NIL_METHOD miniobjc_nilMethod, 0
NIL_METHOD miniobjc_nilMethodX87, 1
NIL_METHOD miniobjc_nilMethodX87Pair, 2

// The slot is an ffi_go_closure, which libffi expects in the static chain register.
STUB miniobjc_closureStub
  leaq .Lslot_miniobjc_closureStub(%rip), %r10
  jmpq *(%r10)
END_STUB miniobjc_closureStub
