#include "dispatch/lookup.h"

#include "dispatch/forward.h"
#include "dispatch/initialize.h"
#include "dispatch/offsets.h"
#include "dispatch/send.h"
#include "model/method.h"
#include "model/observer.h"
#include "model/overrides.h"

namespace miniobjc {

static_assert(CLASS_SUPERCLASS == offsetof(objc_class, superclass));
static_assert(CLASS_BUCKETS == offsetof(objc_class, buckets));
static_assert(CLASS_BUCKET_MASK == offsetof(objc_class, bucketMask));
static_assert(BUCKET_IMP == offsetof(Bucket, imp) && BUCKET_SIZE == sizeof(Bucket));
static_assert(BUCKET_KEY_END == Bucket::end && Bucket::empty == 0);
static_assert(SUPER_RECEIVER == offsetof(objc_super, receiver));
static_assert(SUPER_CLASS == offsetof(objc_super, super_class));
static_assert(METHOD_IMP == offsetof(objc_method, imp));
static_assert(METHOD_SELECTOR == offsetof(objc_method, description.name));
static_assert(offsetof(objc_selector, key) == 0 && offsetof(Bucket, key) == 0);

namespace {

bool ask(Class receiver, Known resolver, SEL selector) {
  if (!overrides(realized(receiver->isa), setOf(resolver)))
    return false;
  send<BOOL>(asObject(receiver), resolver, selector);
  return true;
}

Method findLocked(Class cls, SEL selector) {
  const ClassGuard guard(cls);
  return findMethod(cls, selector->key);
}

// Lets the class add the method. False if it has no resolver to ask. A class is also an instance of
// its root class, so that class's resolver of instance methods has the last word on a class method.
bool askResolver(Class cls, SEL selector) {
  if (!cls->has(ClassFlag::Meta))
    return ask(cls, Known::ResolveInstanceMethod, selector);
  const bool asked = ask(instanceClassOf(cls), Known::ResolveClassMethod, selector);
  if (!dialectOf(cls).rootResolvesForClasses || (asked && findLocked(cls, selector)))
    return asked;
  return ask(cls, Known::ResolveInstanceMethod, selector) || asked;
}

IMP findAndCache(Class cls, SEL selector, bool cacheAbsence) {
  if (const IMP chosen = hooks.chooseMethod ? hooks.chooseMethod(cls, selector) : nullptr)
    return chosen;
  const ClassGuard guard(cls);
  const IMP imp = findImp(cls, selector->key);
  // A cached method would let a message through ahead of +initialize.
  if (cls->has(ClassFlag::Initialized) && (imp || cacheAbsence) &&
      (!observer || observer->mayCache(cls, selector->key)))
    addToCache(cls, selector->key, imp);
  return imp;
}

[[gnu::noinline]] BOOL respondsSlowly(Class cls, SEL selector) {
  if (findAndCache(cls, selector, false))
    return YES;
  if (dialectOf(cls).respondingInitializes)
    initialized(cls);
  if (dialectOf(cls).respondingResolves)
    askResolver(cls, selector);
  return findAndCache(cls, selector, true) != nullptr;
}

} // namespace

IMP lookUpSlowly(Class cls, SEL selector) {
  // Where class_respondsToSelector asks the resolver, a cached absence means that it has declined.
  const auto remembersRefusals = [cls] { return dialectOf(cls).respondingResolves; };
  if (const Probe found = probeCache(cls, selector->key);
      found.isCached() && !found.isImplemented() && remembersRefusals())
    return nullptr;
  if (const IMP imp = findAndCache(initialized(cls), selector, false))
    return imp;
  const bool asked = askResolver(cls, selector);
  return asked || remembersRefusals() ? findAndCache(cls, selector, true) : nullptr;
}

Class receiverClass(id receiver, SEL selector) {
  Class cls = classOf(receiver);
  if (!cls)
    fatal("%s was sent to %p, which has no class%s", sel_getName(selector),
          static_cast<void *>(receiver), tagOf(receiver) ? " registered for its tag" : "");
  return cls;
}

IMP lookUpAfterMiss(id receiver, SEL selector, Class start, bool inTwoSteps) {
  // Whether a send missed the cache must not show in errno.
  const auto kept = keepingErrno();
  Class cls = start ? start : receiverClass(receiver, selector);
  const IMP imp = lookUpSlowly(cls, selector);
  if (observer)
    observer->sent(receiver, selector, cls, imp, inTwoSteps);
  return imp;
}

IMP miniobjc_resolveSend(id *receiver, SEL selector, bool stret, Class start) {
  const IMP imp = lookUpAfterMiss(*receiver, selector, start, false);
  return imp ? imp : miniobjc_resolveForward(receiver, selector, stret);
}

} // namespace miniobjc

using namespace miniobjc;

BOOL class_respondsToSelector(Class cls, SEL selector) {
  if (!cls || !selector) [[unlikely]]
    return NO;
  const Selector *key = selector->key;
  const Probe found = probeCache(cls, key);
  if (found.key == reinterpret_cast<uintptr_t>(key)) [[likely]]
    return YES;
  return found.isCached() ? NO : respondsSlowly(cls, selector);
}

Method class_getInstanceMethod(Class cls, SEL selector) {
  if (!cls || !selector)
    return nullptr;
  Method method = findLocked(cls, selector);
  if (!method && dialectOf(cls).findingMethodsResolves && askResolver(cls, selector))
    return findLocked(cls, selector);
  return method;
}

Method class_getClassMethod(Class cls, SEL selector) {
  // object_setClass may have given the class another's metaclass.
  return class_getInstanceMethod(class_isMetaClass(cls) ? cls : classOf(asObject(cls)), selector);
}

IMP class_getMethodImplementation(Class cls, SEL selector) {
  if (!cls || !selector)
    return nullptr;
  const IMP imp = lookUp(cls, selector);
  return imp ? imp : impForMissingMethod(nullptr, selector, false);
}

IMP class_getMethodImplementation_stret(Class cls, SEL selector) {
  const IMP imp = class_getMethodImplementation(cls, selector);
  return imp == forwardingImp(false) ? forwardingImp(true) : imp;
}

IMP object_getMethodImplementation(id object, SEL selector) {
  return class_getMethodImplementation(classOf(object), selector);
}

IMP object_getMethodImplementation_stret(id object, SEL selector) {
  return class_getMethodImplementation_stret(classOf(object), selector);
}

IMP class_lookupMethod(Class cls, SEL selector) {
  return class_getMethodImplementation(cls, selector);
}

BOOL class_respondsToMethod(Class cls, SEL selector) {
  return class_respondsToSelector(cls, selector);
}
