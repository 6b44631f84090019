// The methods of nil, for x86-64.
#include "dispatch/assembly.inc"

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
