// A class for string literals, with the ivars that the compiler lays out in them.
#include <objc/NSObject.h>

@interface Text : NSObject {
@public
#ifdef __OBJC_GNUSTEP_RUNTIME_ABI__
  uint32_t flags, length, size, hash;
  const char *bytes;
#else
  const char *bytes;
  unsigned length;
#endif
}
@end
