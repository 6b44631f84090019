// With no Foundation, the built-in classes link. The only literal fits in a tagged pointer.
#include <objc/NSConstantString.h>
#include <objc/Protocol.h>

#include <assert.h>

__attribute__((weak_import))
@interface Absent : NSObject
@end

@interface Mine : NSObject
@end
@implementation Mine
+ (ptrdiff_t)isaOffset {
  Mine *mine = [[self new] autorelease];
  return (char *)&mine->isa - (char *)mine;
}
@end

@interface Old : Object
@end
@implementation Old
@end

@implementation NSObject (Mine)
- (int)answer {
  return 42;
}
@end

int main(void) {
  assert([NSObject class] == objc_getClass("NSObject"));
  assert([[Mine new] answer] == 42 && [Mine isaOffset] == 0);
  assert(class_getSuperclass([Old class]) == objc_getClass("Object"));
  assert([Protocol class] == object_getClass(@protocol(NSObject)));
  assert([(NSConstantString *)@"tiny" length] == 4);
  assert([Absent class] == Nil);
}
