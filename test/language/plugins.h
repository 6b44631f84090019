#include "events.h"

#include <objc/NSObject.h>
#include <objc/runtime.h>

@protocol Tool
- (const char *)work;
@end

@interface Host : NSObject {
@public
  long serial;
}
- (const char *)greeting;
@end

void open_plugin(const char *name);
