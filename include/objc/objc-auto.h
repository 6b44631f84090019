/* There is no garbage collector. Source that asks is told so. A binary that calls any other of
   libobjc2's collector functions ends with a message. */
#ifndef MINIOBJC_OBJC_OBJC_AUTO_H
#define MINIOBJC_OBJC_OBJC_AUTO_H

#include <objc/objc.h>

/* Always NO. */
MINIOBJC_API BOOL objc_collectingEnabled(void);
MINIOBJC_API BOOL objc_collecting_enabled(void);

#endif
