#include "dispatch/forward.h"

#include "dispatch/lookup.h"
#include "dispatch/send.h"
#include "model/encoding.h"
#include "model/overrides.h"

namespace miniobjc {

namespace {

// For results in registers, and in memory.
constinit std::array<std::atomic<void *>, 2> forwardHandlers{};

} // namespace

IMP miniobjc_resolveForward(id *receiver, SEL selector, bool stret) {
  if (!*receiver)
    return sendingImp(stret);
  const auto kept = keepingErrno();
  realized(receiverClass(*receiver, selector));

  if (IMP imp = hooks.forward ? hooks.forward(receiver, selector, stret) : nullptr)
    return imp;
  if (id target = forwardingTarget(*receiver, selector)) {
    *receiver = target;
    return sendingImp(stret);
  }
  if (const auto catchMessage = hooks.catchMessage.load())
    if (IMP imp = catchMessage(*receiver, selector, stret))
      return imp;
  if (void *handler = forwardHandlers[stret].load(std::memory_order_acquire))
    return reinterpret_cast<IMP>(handler);
  rejectMessage(*receiver, selector);
}

// A Foundation's IMP knows the method's types, which a selector may not. But only the trampoline
// can pass the message to another receiver.
IMP impForMissingMethod(id receiver, SEL selector, bool stret) {
  id target = receiver;
  const IMP imp = hooks.forward ? hooks.forward(&target, selector, stret) : nullptr;
  return imp && target == receiver ? imp : forwardingImp(stret);
}

id forwardingTarget(id receiver, SEL selector) {
  if (!overrides(classOf(receiver), setOf(Known::ForwardingTarget)))
    return nullptr;
  id target = send(receiver, Known::ForwardingTarget, selector);
  return target == receiver ? nullptr : target;
}

bool haveSameTypes(const char *first, const char *second) {
  SignatureCursor ones(first), others(second);
  Type one, other;
  while (ones.next(one))
    if (!others.next(other) ||
        std::string_view(one.code, one.end) != std::string_view(other.code, other.end))
      return false;
  return !others.next(other);
}

const char *presumedTypes(SEL selector) {
  if (selector->types)
    return selector->types;
  const TypedSelector *newest = selector->key->typed.load(std::memory_order_acquire);
  if (!newest)
    return nullptr;
  for (const TypedSelector *typed = newest->older; typed; typed = typed->older)
    if (!haveSameTypes(typed->types, newest->types))
      return nullptr;
  return newest->types;
}

void rejectMessage(id receiver, SEL selector) {
  if (implements(classOf(receiver), Known::DoesNotRecognize))
    send<void>(receiver, Known::DoesNotRecognize, selector);
  abortOnUnrecognizedSelector(receiver, selector);
}

void abortOnUnrecognizedSelector(id receiver, SEL selector) {
  Class cls = classOf(receiver);
  const bool toClass = cls->has(ClassFlag::Meta);
  fatal("%c[%s %s]: unrecognized selector sent to %s %p", toClass ? '+' : '-', nameOf(cls),
        sel_getName(selector), toClass ? "class" : "instance", static_cast<void *>(receiver));
}

} // namespace miniobjc

void objc_setForwardHandler(void *handler, void *structHandler) {
  miniobjc::forwardHandlers[false] = handler;
  miniobjc::forwardHandlers[true] = structHandler;
}
