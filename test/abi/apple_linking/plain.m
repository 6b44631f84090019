#include <objc/NSObject.h>
#include <objc/runtime.h>

#ifdef NAME
@interface NAME : NSObject
@end
@implementation NAME
@end
#else
int main(void) { return objc_getClass("First") && objc_getClass("Second") ? 0 : 1; }
#endif
