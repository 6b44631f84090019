#include "events.h"

#include <objc/NSConstantString.h>
#include <objc/runtime.h>

@protocol Named
- (const char *)name;
@end

@interface Parent : NSObject <Named>
- (const char *)origin;
@end

@interface Parent (Extras)
+ (int)extra;
@end

@interface Child : Parent
@end

@interface NSObject (Everywhere)
- (int)everywhere;
@end

Protocol *named_elsewhere(void);
SEL name_elsewhere(void);
id literal_elsewhere(void);
