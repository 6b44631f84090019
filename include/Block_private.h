/* The usual name of <objc/blocks_private.h>. */
#include <objc/blocks_private.h>
