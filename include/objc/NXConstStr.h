/* The class of string literals under GCC's ABI, unless -fconstant-string-class names another. */
#ifndef MINIOBJC_OBJC_NXCONSTSTR_H
#define MINIOBJC_OBJC_NXCONSTSTR_H

#include <objc/Object.h>

#ifdef __OBJC__

@interface NXConstantString : Object {
  char *c_string;
  unsigned int len;
}
/* The text, which lives for ever, and its length in bytes. */
- (const char *)cString;
- (unsigned int)length;
@end

#endif

#endif
