// <miniobjc/objc.hpp>, each case beside the C calls that it stands for.
#include "harness/harness.h"

#include <miniobjc/objc.hpp>

using namespace miniobjc;

namespace {

struct Point {
  double x, y, z;
};

ptrdiff_t totalOffset;

long addInC(id self, SEL, int amount) {
  return *reinterpret_cast<long *>(reinterpret_cast<char *>(self) + totalOffset) += amount;
}

Class counterClass() {
  static Class cls = [] {
    ClassBuilder builder("HeaderCounter");
    auto total = builder.ivar<long>("total");
    builder.method("add:", [total](id self, int amount) { return total(self) += amount; });
    builder.method("point", [](id) { return Point{1, 2, 3}; });
    class_addMethod(builder.cls(), "addInC:"_sel, MINIOBJC_IMP(addInC), "q@:i");
    totalOffset = ivar_getOffset(class_getInstanceVariable(builder.cls(), "total"));
    return builder.finish();
  }();
  return cls;
}

CASE(.name = "header/send/c", .title = "send to a method that adds to an ivar, in C") {
  const Strong counter = make(counterClass());
  SEL add = sel_registerName("addInC:");
  id object = counter.get();
  TIMED { KEEP(reinterpret_cast<long (*)(id, SEL, int)>(objc_msgSend)(object, add, 1)); }
}

CASE(.name = "header/send/cpp", .title = "the same with send, _sel and a lambda") {
  const Strong counter = make(counterClass());
  TIMED { KEEP(send<long>(counter, "add:"_sel, 1)); }
}

CASE(.name = "header/struct/c", .title = "send with a struct result, in C") {
  const Strong counter = make(counterClass());
  SEL point = sel_registerName("point");
  id object = counter.get();
  TIMED { EXPECT(reinterpret_cast<Point (*)(id, SEL)>(objc_msgSend_stret)(object, point).z == 3); }
}

CASE(.name = "header/struct/cpp", .title = "the same with send") {
  const Strong counter = make(counterClass());
  TIMED { EXPECT(send<Point>(counter, "point"_sel).z == 3); }
}

CASE(.name = "header/life/c", .title = "alloc + init + retain + two releases, in C") {
  Class cls = counterClass();
  TIMED {
    id object = objc_alloc_init(cls);
    objc_release(objc_retain(object));
    objc_release(object);
  }
}

CASE(.name = "header/life/cpp", .title = "the same with make and Strong") {
  Class cls = counterClass();
  TIMED {
    const Strong object = make(cls);
    KEEP(Strong(object).address());
  }
}

CASE(.name = "header/weak/c", .title = "weak load + release, in C") {
  const Strong counter = make(counterClass());
  id weak;
  objc_initWeak(&weak, counter.get());
  TIMED { objc_release(objc_loadWeakRetained(&weak)); }
  objc_destroyWeak(&weak);
}

CASE(.name = "header/weak/cpp", .title = "the same with Weak") {
  const Strong counter = make(counterClass());
  const Weak weak = counter;
  TIMED { weak.lock(); }
}

} // namespace
