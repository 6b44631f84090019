#include "check.h"
#include "things.h"

#include <miniobjc/import.h>
#include <objc/runtime.h>

#ifndef IS_apple
MINIOBJC_IMPORT_CLASS(appleThing, apple);
#endif
#ifndef IS_gnustep
MINIOBJC_IMPORT_CLASS(gnustepThing, gnustep);
#endif
#ifndef IS_gcc
MINIOBJC_IMPORT_CLASS(gccThing, gcc);
#endif

// A subclass and a category, in this program's ABI, for the class of each library.
#define EXTEND(Base)                                                                               \
  @interface Base                                                                                  \
  ##Heir : Base { long _extra; }                                                                   \
  @end                                                                                             \
  @implementation Base                                                                             \
  ##Heir + (const char *)abi { return [super abi] + 1; }                                           \
  -(int)weight {                                                                                   \
    _extra = 10;                                                                                   \
    return [super weight] + (int)_extra;                                                           \
  }                                                                                                \
  @end                                                                                             \
  @interface Base (Extension)                                                                      \
  @end                                                                                             \
  @implementation Base (Extension)                                                                 \
  +(NSUInteger)hash {                                                                              \
    return [super hash] + 1;                                                                       \
  }                                                                                                \
  -(NSUInteger)hash {                                                                              \
    return [super hash] + 2;                                                                       \
  }                                                                                                \
  @end

EXTEND(appleThing)
EXTEND(gnustepThing)
EXTEND(gccThing)

enum { abi_count = 3 };
static const char *const abis[abi_count] = {"apple", "gnustep", "gcc"};

static Class base(int abi) {
  return (Class[]){[appleThing class], [gnustepThing class], [gccThing class]}[abi];
}
static Class heir(int abi) {
  return (Class[]){[appleThingHeir class], [gnustepThingHeir class], [gccThingHeir class]}[abi];
}

TEST(a_class_of_any_abi_can_be_messaged_and_subclassed) {
  int abi;
  for (abi = 0; abi < abi_count; ++abi) {
    CHECK_TEXT([base(abi) abi], abis[abi]);
    CHECK_EQUAL([(id<Thing>)[base(abi) new] weight], 3);
    CHECK(class_getSuperclass(heir(abi)) == base(abi));
    CHECK_TEXT([heir(abi) abi], abis[abi] + 1);
    CHECK_EQUAL([(id<Thing>)[heir(abi) new] weight], 13);
  }
}

TEST(a_category_on_a_class_of_any_abi_reaches_super) {
  int abi;
  for (abi = 0; abi < abi_count; ++abi) {
    id<Thing> thing = [base(abi) new];
    CHECK_EQUAL([base(abi) hash], (NSUInteger)base(abi) + 1);
    CHECK_EQUAL([thing hash], (NSUInteger)thing + 2);
  }
}

TEST(a_protocol_is_the_same_in_every_abi) {
  int abi;
  for (abi = 0; abi < abi_count; ++abi) {
    CHECK(protocol_isEqual([base(abi) thingProtocol], @protocol(Thing)));
    CHECK([heir(abi) conformsToProtocol:[base((abi + 1) % abi_count) thingProtocol]]);
  }
}

static int clause_for(id<Thing> thing) {
  @try {
    [thing fail];
  } @catch (appleThing *caught) {
    return 0;
  } @catch (gnustepThing *caught) {
    return 1;
  } @catch (gccThing *caught) {
    return 2;
  }
  return -1;
}

TEST(each_abi_catches_what_each_throws) {
  int thrower, catcher;
  for (thrower = 0; thrower < abi_count; ++thrower) {
    id<Thing> thrown = [heir(thrower) new];
    CHECK_EQUAL(clause_for(thrown), thrower);
    for (catcher = 0; catcher < abi_count; ++catcher)
      CHECK([(id<Thing>)[base(catcher) new] catchFrom:thrown] == thrown);
    CHECK_EQUAL([thrown retainCount], 1);
  }
}
