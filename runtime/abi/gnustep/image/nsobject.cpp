#include "abi/gnustep/image/placeholder.h"

MINIOBJC_PLACEHOLDER(NSObject);
