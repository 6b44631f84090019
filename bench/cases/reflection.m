// Asking about classes and selectors, and changing and making classes.
#include "classes.h"

#include <stdio.h>

CASE("reflect/selector", "sel_registerName of a known name", .target = 2) {
  TIMED { KEEP(sel_registerName("initWithName:value:")); }
}

CASE("reflect/responds", "class_respondsToSelector", .target = 0.9) {
  Class cls = [Small class];
  TIMED { EXPECT(class_respondsToSelector(cls, @selector(ping))); }
}

CASE("reflect/class", "objc_getClass", .target = 0.9) {
  TIMED { EXPECT(objc_getClass("Small")); }
}

@protocol Swizzling
- (int)version;
@end

@interface Swizzled : Root <Swizzling>
@end

@implementation Swizzled
- (int)version {
  return 0;
}
@end

CASE("reflect/conforms", "class_conformsToProtocol") {
  Class cls = [Swizzled class];
  TIMED { EXPECT(class_conformsToProtocol(cls, @protocol(Swizzling))); }
}

static int versionZero(UNUSED id self, UNUSED SEL selector) { return 0; }
static int versionOne(UNUSED id self, UNUSED SEL selector) { return 1; }

CASE("reflect/swizzle", "swizzle + send", .target = 2) {
  IMP versions[] = {(IMP)(void (*)(void))versionZero, (IMP)(void (*)(void))versionOne};
  Class cls = [Swizzled class];
  Swizzled *object = [[cls alloc] init];
  int version = 0;
  TIMED {
    version ^= 1;
    class_replaceMethod(cls, @selector(version), versions[version], "i16@0:8");
    EXPECT([object version] == version);
  }
  RELEASE(object);
}

// A large program knows many selectors, and the methods of one class are scattered among them.
enum { KnownSelectors = 20000, Methods = 20 };
static SEL selectors[KnownSelectors];

static void registerSelectors(void) {
  for (int i = 0; i < KnownSelectors; ++i) {
    char name[32];
    snprintf(name, sizeof name, "method%d", i);
    selectors[i] = sel_registerName(name);
  }
}

// Makes a class and an instance, and calls each method once.
static void createAndUseClass(void) {
  enum { Stride = KnownSelectors / Methods };
  SEL chosen[Methods];
  Class cls = beginSubclass([Root class]);
  for (int i = 0; i < Methods; ++i) {
    chosen[i] = selectors[i * Stride + randomBelow(Stride)];
    EXPECT(class_addMethod(cls, chosen[i], DO_NOTHING, VOID_METHOD));
  }
  objc_registerClassPair(cls);
  id object = [[cls alloc] init];
  for (int i = 0; i < Methods; ++i)
    SEND_VOID(object, chosen[i]);
  RELEASE(object);
}

// Returns the resident bytes that a class takes.
static double timeClassCreation(Run *run) {
  registerSelectors();
  createAndUseClass();
  long before = residentBytes();
  TIMED_BATCH(run->size) {
    for (long i = 0; i < run->size; ++i)
      createAndUseClass();
  }
  return (double)(residentBytes() - before) / (double)run->size;
}

CASE("class/create", "create a class with 20 methods and use it", .target = 3, .size = 500,
     .once = true) {
  timeClassCreation(run);
}

CASE("memory/class", "resident bytes per class of 20 methods", .target = 15, .size = 500,
     .once = true, .memory = true) {
  reportBytes(run, timeClassCreation(run));
}
