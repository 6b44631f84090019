// A stand-in for a Foundation, and a library built on it.
#include <objc/runtime.h>

OBJC_ROOT_CLASS
@interface NSObject {
@public
  Class isa;
}
+ (id)new;
+ (Class)class;
- (const char *)origin;
@end

@interface NSConstantString : NSObject {
  unsigned flags, length, size, hash;
  const char *text;
}
@end

@interface Widget : NSObject
@end

// The class that the library's own references lead to.
Class foundationsRoot(void);
