// Needs: arc blocks
#include "check.h"

#include <objc/NSObject.h>
#include <objc/runtime.h>

static int deaths;

@interface Pet : NSObject
@property(strong) Pet *companion;
@property(weak) Pet *keeper;
@property(copy) int (^trick)(void);
@property int age;
@end

@implementation Pet
- (void)dealloc {
  ++deaths;
}
@end

TEST(a_graph_of_objects_and_blocks_dies_with_its_last_reference) {
  __weak Pet *watched;
  @autoreleasepool {
    Pet *pet = [Pet new], *companion = [[Pet alloc] init];
    __block int performances = 0;
    pet.companion = companion;
    companion.keeper = pet;
    companion.age = 7;
    pet.trick = ^{
      return companion.age + ++performances;
    };
    @synchronized(pet) {
      CHECK_EQUAL(pet.trick(), 8);
    }
    watched = companion.keeper;
    CHECK(watched == pet && [pet isKindOfClass:[NSObject class]]);
  }
  CHECK_EQUAL(deaths, 2);
  CHECK(watched == nil);
}
