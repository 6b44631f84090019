// What the libraries of drop_in/ cannot do through the public API. drop_in/core.h describes these.
#include "language/block.h"
#include "model/overrides.h"
#include "model/protocol.h"

using namespace miniobjc;

namespace {

using MethodChooser = IMP(Class, SEL, const Method *, size_t);
constinit MethodChooser *methodChooser = nullptr;

IMP chooseMethod(Class cls, SEL selector) {
  const TypedSelector *typed = selector->key->typed.load(std::memory_order_acquire);
  if (!typed || !typed->older)
    return nullptr;
  Vector<Method> methods;
  {
    const ClassGuard guard(cls);
    for (Class each = cls; each; each = each->superclass) {
      Method front = each->record->methods.find(selector->key);
      if (!front || pairOf(each).origin == Origin::BuiltIn)
        continue;
      methods.push_back(front);
      for (const UniqueMethod &method : backwards(each->record->methods.all()))
        if (method->key() == selector->key && method.get() != front)
          methods.push_back(method.get());
    }
  }
  return methods.empty() ? nullptr : methodChooser(cls, selector, methods.data(), methods.size());
}

} // namespace

MINIOBJC_API void miniobjc_replaceLibobjc2(MethodChooser *chooser) {
  methodChooser = chooser;
  hooks.chooseMethod = chooseMethod;
  _NSConcreteStackBlock.clear(ClassFlag::Uncounted);
}

MINIOBJC_API SEL miniobjc_firstPlainSelector(const char *name) {
  const Selector *key = name ? internSelector(name) : nullptr;
  return key ? key->offerPlain(key) : nullptr;
}

MINIOBJC_API bool miniobjc_isStandInProtocol(Protocol *protocol) {
  const Guard guard(*classesLock);
  return protocol->record->isStandIn;
}
