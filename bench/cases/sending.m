// Sending messages whose methods have been looked up before.
#include "classes.h"

#include <stdlib.h>

@interface Deferring : Small
@end
@implementation Deferring
- (void)ping {
  [super ping];
}
@end

static void timeSends(Run *run, Class cls) {
  Small *object = [[cls alloc] init];
  TIMED { [object ping]; }
  RELEASE(object);
}

enum { ManyClasses = 2000, MostClasses = 10 * ManyClasses };

static void timeSendsAcross(Run *run, long classes) {
  // Classes cannot be destroyed everywhere, so repeated runs share them.
  static Class made[MostClasses];
  for (long i = 0; i < classes; ++i) {
    if (made[i])
      continue;
    made[i] = beginSubclass([Small class]);
    class_addMethod(made[i], @selector(ping), DO_NOTHING, VOID_METHOD);
    objc_registerClassPair(made[i]);
  }
  // Shuffled, or the processor would prefetch each class from the address of the last.
  id *objects = makeArray(classes, sizeof(id));
  for (long i = 0; i < classes; ++i) {
    long place = randomBelow(i + 1);
    objects[i] = objects[place];
    objects[place] = [[made[i] alloc] init];
    [objects[place] ping];
    EXPECT(class_getMethodImplementation(made[i], @selector(ping)) == DO_NOTHING);
  }
  TIMED_BATCH(classes) {
    for (long i = 0; i < classes; ++i)
      [objects[i] ping];
  }
  for (long i = 0; i < classes; ++i)
    RELEASE(objects[i]);
  free(objects);
}

CASE("send/one", "send, one class", .target = 1.2) { timeSends(run, [Small class]); }

CASE("send/super", "send that goes on to super", .target = 1.2) {
  timeSends(run, [Deferring class]);
}

CASE("send/few", "send across 32 classes", .target = 1.2) { timeSendsAcross(run, 32); }

CASE("send/many", "send across many classes", .target = 1.5, .size = ManyClasses) {
  timeSendsAcross(run, run->size);
}

CASE("send/deep", "send, deep hierarchy", .size = 20) { timeSends(run, makeDescendant(run->size)); }
