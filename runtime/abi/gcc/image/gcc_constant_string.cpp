#include "abi/gcc/image/placeholder.h"

MINIOBJC_GCC_PLACEHOLDER(NSConstantString);
