// Literals of the program's own class, which have no header to count in.
// Needs: arc
// Flags: -fconstant-string-class=Text
#include "check.h"

#include <objc/NSObject.h>
#include <objc/objc-arc.h>

@interface Text : NSObject {
@public
#ifdef __OBJC_GNUSTEP_RUNTIME_ABI__
  uint32_t flags, length, size, hash;
  const char *bytes;
#else
  const char *bytes;
  unsigned length;
#endif
}
@end

static int deaths;

@implementation Text
- (void)dealloc {
  ++deaths;
}
@end

TEST(counting_a_literal_leaves_its_neighbours_alone) {
  for (int round = 0; round < 2; ++round) {
    Text *first = (id) @"the first literal", *second = (id) @"the second literal";
    __weak Text *watched = second;
    CHECK(watched == second);
    CHECK(_objc_rootRetain(first) == first && _objc_rootRetain(second) == second);
    CHECK_EQUAL(_objc_rootRetainCount(second), UINTPTR_MAX);
    CHECK_TEXT(first->bytes, "the first literal");
    CHECK_TEXT(second->bytes, "the second literal");
    CHECK_EQUAL(first->length, 17);
    CHECK_EQUAL(second->length, 18);
  }
  CHECK_EQUAL(deaths, 0);
}

TEST(other_instances_of_the_class_of_literals_still_die) {
  @autoreleasepool {
    CHECK(![[Text new] isEqual:@"a literal, which does not"]);
  }
  CHECK_EQUAL(deaths, 1);
}
