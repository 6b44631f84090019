// One of the stress program's plug-ins, which differ in NUMBER.
#import <objc/NSObject.h>

#ifndef NUMBER
#define NUMBER 1
#endif
#define JOIN(stem, number) stem##number
#define EXPAND(stem, number) JOIN(stem, number)
#define NUMBERED(stem) EXPAND(stem, NUMBER)

@interface NUMBERED (Plugin) : NSObject
@end

@implementation NUMBERED (Plugin)
@end

// It reaches every class, with their caches in use.
@implementation NSObject (NUMBERED (Plugin))
- (unsigned)NUMBERED(plugin) {
  return NUMBER;
}
@end
