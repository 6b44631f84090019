// The root class on libobjc2. The marker methods let the runtime allocate, initialise and count
// without sending messages, and keep the autorelease pools itself.
#include "roots/root.h"

#include <objc/hooks.h>

@interface Root ()
- (id)forwardingTargetForSelector:(SEL)selector;
@end

@implementation Root
static id forwardingTarget(id receiver, SEL selector) {
  return [receiver forwardingTargetForSelector:selector];
}
+ (void)load {
  objc_proxy_lookup = forwardingTarget;
}
+ (void)_TrivialAllocInit {
}
- (void)_ARCCompliantRetainRelease {
}
#include "roots/life_cycle.inc"
- (instancetype)retain {
  return objc_retain_fast_np(self);
}
- (void)release {
  objc_release_fast_np(self);
}
- (id)forwardingTargetForSelector:(SEL)selector {
  return nil;
}
@end

// Until this class exists, libobjc2 looks for it by name at every autorelease.
@interface NSAutoreleasePool : Root
@end

@implementation NSAutoreleasePool
- (void)_ARCCompatibleAutoreleasePool {
}
@end
