// The root class Object, and the older names of the functions that find classes.
//
// No link symbol points at Object: GCC's ABI finds every class by name, so its symbols can be any
// constant, and clang's ABI gets a placeholder.
#include "language/built_in.h"
#include "model/ivar.h"

#include <objc/runtime-deprecated.h>

namespace miniobjc::gnu {
namespace {

void describeObject(Class cls) {
  defineIvar(cls, {"isa", "#", 0, sizeof(Class), alignof(Class), objc_ivar::Ownership::Unretained});
  pairOf(cls).dialect = {.respondingResolves = false, .respondingInitializes = true};
  Members members(cls);
  members.instance("class", "#16@0:8", [](id self, SEL) { return classOf(self); });
  members.meta("class", "#16@0:8", [](id self, SEL) { return self; });
  members.instance("isEqual:", "C24@0:8@16",
                   [](id self, SEL, id other) -> BOOL { return self == other; });
}

[[gnu::constructor(103)]] void defineObject() {
  static constinit objc_class storage{};
  const Guard guard(*classesLock);
  defineBuiltInClass(storage, {"Object", nullptr, describeObject});
}

} // namespace
} // namespace miniobjc::gnu

Class objc_lookup_class(const char *name) { return objc_getClass(name); }
