// The methods of nil, for arm64.
#include "dispatch/assembly.inc"

  .hidden miniobjc_nilMethod, miniobjc_nilMethodX87, miniobjc_nilMethodX87Pair
FUNCTION miniobjc_nilMethod
  mov x0, #0
  b objc_msgSend
END miniobjc_nilMethod

ALIAS miniobjc_nilMethodX87, miniobjc_nilMethod
ALIAS miniobjc_nilMethodX87Pair, miniobjc_nilMethod
