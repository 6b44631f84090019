// Every way to NSObject leads to the Foundation's.
#include "root.h"

#include <assert.h>
#include <string.h>

@interface Mine : NSObject
@end
@implementation Mine
@end

@implementation NSObject (Mine)
- (int)answer {
  return 42;
}
@end

int main(void) {
  Class root = foundationsRoot();
  assert([NSObject class] == root && objc_getClass("NSObject") == root);
  assert(class_getSuperclass([Mine class]) == root);
  assert(class_getSuperclass([Widget class]) == root);
  Mine *mine = [Mine new];
  assert(&mine->isa == (void *)mine);
  assert(strcmp([mine origin], "foundation") == 0);
  assert(strcmp([@"too long for a tagged pointer" origin], "foundation") == 0);
  assert([[Widget new] answer] == 42);
}
