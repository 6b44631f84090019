// Linked first: categories and a subclass that come before their classes.
// Flags: -w
#include "loading.h"

@implementation Parent (Extras)
+ (void)load {
  log_event("Parent(Extras)");
}
+ (int)extra {
  return 7;
}
- (const char *)origin {
  return "category";
}
@end

@implementation Child
+ (void)load {
  log_event("Child");
}
- (const char *)name {
  log_event([super name]);
  return "child";
}
@end

@implementation NSObject (Everywhere)
- (int)everywhere {
  return 9;
}
@end

Protocol *named_elsewhere(void) { return @protocol(Named); }
SEL name_elsewhere(void) { return @selector(name); }
id literal_elsewhere(void) { return @"the same text in two files"; }
