#include "plugins.h"

@interface Kit : NSObject
@end

@implementation Kit
+ (void)load {
  log_event("Kit");
  open_plugin("saw");
  log_event("has");
  log_event(class_getName(objc_getClass("Saw")));
}
@end
