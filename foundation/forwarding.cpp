// The Foundation's forwarding relies on selectors that carry types, and Apple's ABI has none.
#include "glue.h"

#include <objc/hooks.h>

namespace miniobjc::foundation {

void adoptForwarding() {
  // Left to itself, the Foundation wants a method signature before it asks for another target.
  objc_proxy_lookup = [](id receiver, SEL selector) -> id {
    const SEL question = "forwardingTargetForSelector:"_sel;
    return class_respondsToSelector(object_getClass(receiver), question)
               ? send<id>(receiver, question, selector)
               : nullptr;
  };

  // -forwardInvocation: commonly compares this with @selector() by ==.
  Class cls = classNamed("NSInvocation");
  const Implementation<SEL()> original(cls, "selector"_sel);
  replaceMethod(cls, "selector", [original](id self) -> SEL {
    const SEL typed = original(self);
    return typed ? sel_registerName(sel_getName(typed)) : nullptr;
  });
}

} // namespace miniobjc::foundation
