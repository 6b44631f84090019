/* The built-in class of string literals, for programs that name it. */
#ifndef MINIOBJC_OBJC_NSCONSTANTSTRING_H
#define MINIOBJC_OBJC_NSCONSTANTSTRING_H

#include <objc/NSObject.h>

#ifdef __OBJC__
@interface NSConstantString : NSObject <MiniobjcLiteral> {
#ifndef __OBJC_GNUSTEP_RUNTIME_ABI__
  /* Compilers for the other ABIs check the class against the literals they emit. */
  const char *_bytes;
  unsigned int _length;
#endif
}
@end
#endif

#endif
