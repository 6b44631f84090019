// The variables through which a Foundation takes part in forwarding, loading and finding classes.
// A client may call the value it replaced, so the forwarding hooks start as functions that decline.
#include "dispatch/forward.h"
#include "dispatch/lookup.h"

#include <objc/hooks.h>

id (*objc_proxy_lookup)(id, SEL) = [](id, SEL) -> id { return nullptr; };
objc_slot *(*__objc_msg_forward3)(id, SEL) = [](id, SEL) -> objc_slot * { return nullptr; };
IMP (*__objc_msg_forward2)(id, SEL) = [](id receiver, SEL selector) {
  const objc_slot *slot =
      receiver && __objc_msg_forward3 ? __objc_msg_forward3(receiver, selector) : nullptr;
  return slot ? slot->method : nullptr;
};
IMP (*__objc_msg_forward)(SEL) = nullptr;
id (*_objc_weak_load)(id) = nullptr;
void (*_objc_load_callback)(Class, objc_category *) = nullptr;
Class (*_objc_lookup_class)(const char *) = nullptr;

namespace miniobjc::gnu {
namespace {

IMP forward(id *receiver, SEL selector, bool stret) {
  if (id target =
          *receiver && objc_proxy_lookup ? objc_proxy_lookup(*receiver, selector) : nullptr) {
    if (std::exchange(*receiver, target) != target)
      return sendingImp(stret);
    // The same receiver means that the hook has added the method.
    if (IMP imp = lookUp(classOf(target), selector))
      return imp;
  }
  const IMP imp = __objc_msg_forward2 ? __objc_msg_forward2(*receiver, selector) : nullptr;
  return imp || !__objc_msg_forward ? imp : __objc_msg_forward(selector);
}

constinit objc_hook_getClass earlierClassHook = nullptr;

BOOL findUnknownClass(const char *name, Class *result) {
  *result = _objc_lookup_class ? _objc_lookup_class(name) : nullptr;
  return *result || earlierClassHook(name, result);
}

[[gnu::constructor(103)]] void installHooks() {
  hooks.forward = forward;
  hooks.weakLoad = [](id object) { return _objc_weak_load ? _objc_weak_load(object) : object; };
  objc_setHook_getClass(findUnknownClass, &earlierClassHook);
}

} // namespace
} // namespace miniobjc::gnu
