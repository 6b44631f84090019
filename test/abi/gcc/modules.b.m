#import "modules.h"

#include "events.h"

#include <objc/runtime.h>

@implementation Animal
+ (void)load {
  log_event(objc_lookUpClass("Puppy") ? "Animal" : "too-early");
}
- (const char *)name {
  return "animal";
}
@end
