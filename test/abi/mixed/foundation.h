// The least of a Foundation.
#include <objc/runtime.h>

OBJC_ROOT_CLASS
@interface NSObject {
  Class isa;
}
+ (id)alloc;
+ (Class)class;
- (int)foundationVersion;
@end

@interface NSString : NSObject
- (unsigned short)lastCharacter;
@end

@interface NSString (Primitives)
- (unsigned long)length;
- (unsigned short)characterAtIndex:(unsigned long)index;
@end

@interface NSConstantString : NSString
@end
