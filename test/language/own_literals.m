// Literals of the program's own class, which have no header to count in.
// Flags: -fconstant-string-class=Text
#include "check.h"
#include "text.h"

#include <objc/NSObject.h>
#include <objc/objc-arc.h>

static int deaths;

@implementation Text
- (void)dealloc {
  ++deaths;
  [super dealloc];
}
@end

TEST(a_literal_has_its_ivars_before_its_class_is_used) {
  Text *text = (id) @"read with no message";
  CHECK_EQUAL(text->length, 20);
  CHECK_TEXT(text->bytes, "read with no message");
}

TEST(counting_a_literal_leaves_its_neighbours_alone) {
  for (int round = 0; round < 2; ++round) {
    Text *first = (id) @"the first literal", *second = (id) @"the second literal";
    id watched;
    CHECK(objc_initWeak(&watched, second) == second && objc_loadWeakRetained(&watched) == second);
    objc_destroyWeak(&watched);
    for (int extra = 0; extra < 3; ++extra) {
      [first release];
      objc_release(second);
    }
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
  Text *object = [Text new];
  CHECK(![object isEqual:@"a literal, which does not"]);
  [object release];
  CHECK_EQUAL(deaths, 1);
}
