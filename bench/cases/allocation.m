// Making and destroying objects on one thread.
#include "classes.h"

#include <stdlib.h>

@interface Medium : Root {
  long words[5];
}
@end
@implementation Medium
@end

@interface Large : Root {
  long words[31];
}
@end
@implementation Large
@end

@interface Initialised : Medium
@end
@implementation Initialised
- (id)init {
  if ((self = [super init]))
    words[0] = 1;
  return self;
}
@end

static void timeLives(Run *run, Class cls) {
  TIMED { RELEASE([[cls alloc] init]); }
}

CASE("alloc/16", "alloc + init + release, 16 bytes", .target = 4) { timeLives(run, [Small class]); }

CASE("alloc/48", "alloc + init + release, 48 bytes", .target = 4) {
  timeLives(run, [Medium class]);
}

CASE("alloc/256", "alloc + init + release, 256 bytes", .target = 3) {
  timeLives(run, [Large class]);
}

CASE("alloc/init-super", "alloc + release, -init calls super", .target = 3) {
  timeLives(run, [Initialised class]);
}

CASE("alloc/deep", "alloc + init + release, deep hierarchy", .size = 20) {
  timeLives(run, makeDescendant(run->size));
}

static void makeAll(id *objects, long count) {
  for (long i = 0; i < count; ++i)
    objects[i] = [[Small alloc] init];
}

static void releaseAll(id *objects, long count) {
  for (long i = 0; i < count; ++i)
    RELEASE(objects[i]);
}

CASE("alloc/bulk", "many objects made, then all released", .target = 2, .size = 500000) {
  id *objects = makeArray(run->size, sizeof(id));
  TIMED_BATCH(run->size) {
    makeAll(objects, run->size);
    releaseAll(objects, run->size);
  }
  free(objects);
}

CASE("memory/object", "resident bytes per 16-byte object", .target = 1.9, .size = 250000,
     .once = true, .memory = true) {
  id *objects = makeArray(run->size, sizeof(id));
  RELEASE([[Small alloc] init]);
  long before = residentBytes();
  TIMED_BATCH(run->size) { makeAll(objects, run->size); }
  reportBytes(run, (double)(residentBytes() - before) / (double)run->size);
  releaseAll(objects, run->size);
  free(objects);
}
