// Each function is written twice. same_code.sh compares what the two versions compile to.
#include <miniobjc/objc.hpp>

#ifdef IN_C

template <class Type> Type *cast(void (*trampoline)()) {
  return reinterpret_cast<Type *>(trampoline);
}

double message(id object, SEL selector, id argument) {
  return cast<double(id, SEL, id, int)>(objc_msgSend)(object, selector, argument, 1);
}

void messageToSuper(id self, SEL selector, Class cls) {
  objc_super target{self, cls};
  cast<void(objc_super *, SEL)>(objc_msgSendSuper2)(&target, selector);
}

void *copyOfNewObject(Class cls) { return objc_retain(objc_alloc_init(cls)); }

void *lock(id *weak) { return objc_loadWeakRetained(weak); }

#else

using namespace miniobjc;

double message(id object, SEL selector, id argument) {
  return send<double>(object, selector, argument, 1);
}

void messageToSuper(id self, SEL selector, Class cls) { sendSuper(cls, self, selector); }

void *copyOfNewObject(Class cls) { return Strong(static_cast<id>(make(cls).detach())).detach(); }

void *lock(const Weak &weak) { return weak.lock().detach(); }

#endif
