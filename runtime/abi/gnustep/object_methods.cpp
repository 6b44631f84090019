// Methods of one object. They are in a hidden subclass, which has that object as its only instance.
// Key-value observing reads the isa and its superclass, so this cannot be arranged any other way.
#include "language/built_in.h"
#include "model/overrides.h"
#include "object/weak.h"

#include <objc/libobjc2.h>
#include <objc/objc-arc.h>
#include <objc/objc-sync.h>

using namespace miniobjc;

namespace {

// The extra bytes of a hidden class.
struct Owning {
  id object;
  id prototype;
};

Owning &owningOf(Class hidden) { return *reinterpret_cast<Owning *>(hidden + 1); }

// A clone also has its prototype's above its own, and a bytewise copy has only the original's.
Class findHiddenClass(id object) {
  Class cls = classOf(object);
  return cls && cls->has(ClassFlag::Hidden) && owningOf(cls).object == object ? cls : nullptr;
}

void discardHiddenClass(id object, SEL) {
  Class hidden = findHiddenClass(object);
  if (!hidden)
    return;
  // A weak load reads the class of an object that it does not own.
  if (weakReferences->mayHold(object))
    clearWeakReferences(object);
  object_setClass(object, object_getClass(object));
  // The prototype's class has to outlast the object's other destructors, as associations do.
  if (id prototype = owningOf(hidden).prototype) {
    objc_setAssociatedObject(object, hidden, prototype, OBJC_ASSOCIATION_RETAIN_NONATOMIC);
    objc_release(prototype);
  }
  objc_disposeClassPair(hidden);
}

Class giveHiddenClass(id object) {
  Class base = classOf(object);
  Class hidden = objc_allocateClassPair(base, "", sizeof(Owning));
  if (!hidden)
    return nullptr;
  owningOf(hidden).object = object;
  {
    const Guard guard(*classesLock);
    ClassPair &pair = pairOf(hidden);
    pair.name = nameOf(base);
    pair.registered = true;
    pair.initialization = Initialization::Finished;
    hidden->set(ClassFlag::Hidden);
  }
  class_addMethod(hidden, known(Known::CxxDestruct), MINIOBJC_IMP(discardHiddenClass), "v16@0:8");
  // A built-in -class reads the isa.
  if (implements(base, Known::Class) && !overrides(base, setOf(Known::Class)))
    class_addMethod(hidden, known(Known::Class), MINIOBJC_IMP(object_getClass), "#16@0:8");
  object_setClass(object, hidden);
  return hidden;
}

bool isMortal(id object) { return homeOf(object) != Home::Nowhere; }

// Nil if the object can have no methods of its own. A class has its metaclass for those.
Class ownClassOf(id object) {
  if (!isMortal(object))
    return object_isClass(object) ? classOf(object) : nullptr;
  // A monitor, because changing a class takes the runtime's locks.
  static constinit objc_object turn{&rootClass};
  objc_sync_enter(&turn);
  const Finally leave([] { objc_sync_exit(&turn); });
  Class hidden = findHiddenClass(object);
  return hidden ? hidden : giveHiddenClass(object);
}

} // namespace

BOOL object_addMethod_np(id object, SEL selector, IMP imp, const char *types) {
  return class_addMethod(ownClassOf(object), selector, imp, types);
}

IMP object_replaceMethod_np(id object, SEL selector, IMP imp, const char *types) {
  return class_replaceMethod(ownClassOf(object), selector, imp, types);
}

id object_clone_np(id prototype) {
  if (!isMortal(prototype))
    return prototype;
  id clone = class_createInstance(ownClassOf(prototype), 0);
  Class hidden = ownClassOf(clone);
  if (!hidden)
    return object_dispose(clone);
  hooks.prototypeOf = object_getPrototype_np;
  owningOf(hidden).prototype = objc_retain(prototype);
  return clone;
}

id object_getPrototype_np(id object) {
  Class hidden = findHiddenClass(object);
  return hidden ? owningOf(hidden).prototype : nullptr;
}
