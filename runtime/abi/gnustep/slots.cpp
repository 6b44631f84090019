// Lookups that return a slot, which holds the IMP. A Method serves as the newer kind of slot.
#include "dispatch/forward.h"
#include "model/method.h"

#include <objc/hooks.h>

using namespace miniobjc;

namespace {

MINIOBJC_GLOBAL PerThread<objc_slot> temporary;

objc_slot *temporarySlot(IMP imp, SEL selector, const char *types, Class owner = nullptr) {
  return &(*temporary = {owner, nullptr, types, 0, imp, selector});
}

objc_slot2 *temporarySlot2(IMP imp) {
  return reinterpret_cast<objc_slot2 *>(&temporarySlot(imp, nullptr, nullptr)->method);
}

Method findVersionedMethod(Class cls, SEL selector, uint64_t *version) {
  if (version)
    *version = 0;
  if (!cls || !selector)
    return nullptr;
  const ClassGuard guard(cls);
  Method method = findMethod(cls, selector->key);
  if (method && version)
    *version = methodsVersion;
  return method;
}

} // namespace

IMP (*_objc_selector_type_mismatch2)(Class, SEL, objc_slot2 *) = nullptr;
objc_slot *(*_objc_selector_type_mismatch)(Class, SEL, objc_slot *) = nullptr;

objc_slot2 *objc_get_slot2(Class cls, SEL selector, uint64_t *version) {
  return reinterpret_cast<objc_slot2 *>(findVersionedMethod(cls, selector, version));
}

objc_slot *objc_get_slot(Class cls, SEL selector) {
  Method method = findVersionedMethod(cls, selector, nullptr);
  return method ? temporarySlot(method->imp, selector, method->description.types, method->owner)
                : nullptr;
}

IMP objc_msg_lookup2(id *receiver, SEL selector) {
  const IMP imp = objc_msg_lookup(*receiver, selector);
  if (imp != forwardingImp(false) && imp != forwardingImp(true)) [[likely]]
    return imp;
  id target = objc_proxy_lookup ? objc_proxy_lookup(*receiver, selector) : nullptr;
  return target && std::exchange(*receiver, target) != target ? objc_msg_lookup2(receiver, selector)
                                                              : imp;
}

objc_slot2 *objc_slot_lookup_version(id *receiver, SEL selector, uint64_t *version) {
  const IMP imp = objc_msg_lookup2(receiver, selector);
  objc_slot2 *slot = objc_get_slot2(classOf(*receiver), selector, version);
  return slot ? slot : temporarySlot2(imp);
}

// clang 14 sends this way on arm64.
objc_slot *objc_msg_lookup_sender(id *receiver, SEL selector, id) {
  return temporarySlot(objc_msg_lookup2(receiver, selector), selector, selector->types);
}

objc_slot2 *objc_slot_lookup_super2(objc_super *target, SEL selector) {
  return temporarySlot2(objc_msg_lookup_super(target, selector));
}

objc_slot *objc_slot_lookup_super(objc_super *target, SEL selector) {
  return temporarySlot(objc_msg_lookup_super(target, selector), selector, selector->types);
}
