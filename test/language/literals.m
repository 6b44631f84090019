// Literals of the built-in class.
#include "check.h"

#include <objc/NSObject.h>

TEST(literals_of_every_length_and_script_know_their_text) {
  CHECK_TEXT([(id) @"tiny" UTF8String], "tiny");
  CHECK_TEXT([(id) @"rather longer than that" UTF8String], "rather longer than that");
  CHECK_TEXT([(id) @"é€😀" UTF8String], "é€😀");
  CHECK_EQUAL([(id) @"é€😀" length], 4);
  CHECK_EQUAL([(id) @"é€😀" characterAtIndex:3], 0xde00);
}
