// A header that C shares with ARC code has ownership qualifiers, as Apple's headers allow.
#include "check.h"

#include <objc/objc.h>

struct Shared {
  __unsafe_unretained id item;
  __strong id *items;
  __autoreleasing id *error;
};

TEST(ownership_qualifiers_mean_nothing_in_c) { CHECK_EQUAL(sizeof(struct Shared), 3 * sizeof(id)); }
