// What a program written for Apple's headers takes from them, and what it declares itself.
#include "check.h"

#include <objc/NSObjCRuntime.h>
#include <objc/NSObject.h>

typedef struct {
  unsigned long state;
  id *itemsPtr;
  unsigned long *mutationsPtr;
  unsigned long extra[5];
} NSFastEnumerationState;

OBJC_EXPORT uintptr_t _objc_rootRetainCount(id object);

@interface Single : NSObject {
  id item;
}
- (id)initWithItem:(id)only NS_DESIGNATED_INITIALIZER;
#ifdef __clang__
- (id)init __attribute__((unavailable));
#endif
@end

@implementation Single
- (id)initWithItem:(id)only {
  if ((self = [super init]))
    item = only;
  return self;
}
- (NSUInteger)countByEnumeratingWithState:(NSFastEnumerationState *)state
                                  objects:(id *)buffer
                                    count:(NSUInteger)count {
  buffer[0] = item;
  state->itemsPtr = buffer;
  state->mutationsPtr = state->extra;
  return count > 0 && state->state++ == 0;
}
@end

TEST(a_program_may_declare_the_state_of_a_loop) {
  int visits = 0;
  Single *single = [[Single alloc] initWithItem:[Single class]];
  for (id item in single)
    visits += _objc_rootRetainCount(item) == NSUIntegerMax;
  CHECK_EQUAL(visits, 1);
  [single release];
}

#ifdef __OBJC_GNUSTEP_RUNTIME_ABI__
@interface NSConstantString : NSObject {
@public
  uint32_t flags, length, size, hash;
  const char *text;
}
@end
@implementation NSConstantString
@end

TEST(a_program_may_define_the_class_of_literals_below_the_built_in_root) {
  NSConstantString *literal = (id) @"too long for a tagged pointer";
  CHECK([literal isMemberOfClass:[NSConstantString class]]);
  CHECK_TEXT(literal->text, "too long for a tagged pointer");
}
#endif
