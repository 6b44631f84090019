// Reference counts, pools, weak references and associations. The cases call the entry points that
// ARC would, by hand, because its optimiser removes balanced pairs.
#include "classes.h"

#include <stdlib.h>

static void retainAndRelease(long count, void *object) {
  for (long i = 0; i < count; ++i)
    objc_release(objc_retain(object));
}

CASE("retain/owned", "retain + release", .target = 2.5) {
  id object = [[Small alloc] init];
  TIMED { objc_release(objc_retain(object)); }
  objc_release(object);
}

CASE("retain/shared", "retain + release, after another thread has") {
  id object = [[Traveller alloc] init];
  runOnThreads(1, retainAndRelease, 1, object);
  TIMED { objc_release(objc_retain(object)); }
  objc_release(object);
}

CASE("retain/contended", "retain + release, one object, two threads", .target = 0.6) {
  id object = [[Traveller alloc] init];
  timeOnThreads(run, 2, retainAndRelease, object);
  objc_release(object);
}

static void timePools(Run *run, long length) {
  TIMED_BATCH(length) {
    void *pool = objc_autoreleasePoolPush();
    for (long i = 0; i < length; ++i)
      objc_autorelease([[Small alloc] init]);
    objc_autoreleasePoolPop(pool);
  }
}

CASE("pool/drain", "alloc + autorelease + drain", .target = 3) { timePools(run, 100); }

CASE("pool/long", "alloc + autorelease + drain, one long pool", .size = 100000) {
  timePools(run, run->size);
}

CASE("pool/empty", "empty pool, push + pop") {
  TIMED { objc_autoreleasePoolPop(objc_autoreleasePoolPush()); }
}

CASE("weak/load", "weak load + release", .target = 2) {
  id object = [[Small alloc] init];
  id weak;
  objc_initWeak(&weak, object);
  TIMED { objc_release(objc_loadWeakRetained(&weak)); }
  objc_destroyWeak(&weak);
  objc_release(object);
}

static void liveWeaklyReferenced(long count, void *cls) {
  for (long i = 0; i < count; ++i) {
    id object = [[(Class)cls alloc] init];
    id weak;
    EXPECT(objc_initWeak(&weak, object) == object);
    objc_release(object);
    objc_destroyWeak(&weak);
  }
}

CASE("weak/life", "life of a weakly referenced object", .target = 2) {
  Class cls = [Small class];
  TIMED { liveWeaklyReferenced(1, cls); }
}

CASE("weak/threads", "life of a weakly referenced object, two threads", .target = 3) {
  timeOnThreads(run, 2, liveWeaklyReferenced, [Small class]);
}

// Makes `count` weak references, spread evenly over some objects that then die.
static void timeWeakReferences(Run *run, long count, long objectCount) {
  id *objects = makeArray(objectCount, sizeof(id));
  id *references = makeArray(count, sizeof(id));
  TIMED_BATCH(count) {
    for (long i = 0; i < objectCount; ++i)
      objects[i] = [[Small alloc] init];
    for (long i = 0; i < count; ++i)
      objc_initWeak(&references[i], objects[i % objectCount]);
    for (long i = 0; i < objectCount; ++i)
      objc_release(objects[i]);
    for (long i = 0; i < count; ++i) {
      EXPECT(objc_loadWeakRetained(&references[i]) == nil);
      objc_destroyWeak(&references[i]);
    }
  }
  free(references);
  free(objects);
}

CASE("weak/many", "many weakly referenced objects at once", .size = 100000) {
  timeWeakReferences(run, run->size, run->size);
}

CASE("weak/popular", "many weak references to one object", .size = 100000) {
  timeWeakReferences(run, run->size, 1);
}

static char key;

CASE("association/life", "life of an object with an association", .target = 2) {
  id value = [[Small alloc] init];
  TIMED {
    id object = [[Small alloc] init];
    objc_setAssociatedObject(object, &key, value, OBJC_ASSOCIATION_RETAIN_NONATOMIC);
    objc_release(object);
  }
  objc_release(value);
}

CASE("association/get", "read an association") {
  id object = [[Small alloc] init];
  objc_setAssociatedObject(object, &key, object, OBJC_ASSOCIATION_ASSIGN);
  TIMED { EXPECT(objc_getAssociatedObject(object, &key) == object); }
  objc_release(object);
}
