#include "model/method.h"

#include "model/cache.h"
#include "model/overrides.h"

constinit std::atomic<uint64_t> methodsVersion = 1;

namespace miniobjc {

Method MethodList::find(const Selector *key) const {
  if (index_) {
    const auto found = index_->find(key);
    return found == index_->end() ? nullptr : found->second;
  }
  for (const UniqueMethod &method : backwards(methods_))
    if (method->key() == key)
      return method.get();
  return nullptr;
}

void MethodList::add(UniqueMethod method) {
  if (!index_ && methods_.size() == scanLimit) {
    index_.reset(make<FlatMap<const Selector *, Method>>());
    index_->max_load_factor(0.8F);
    for (const UniqueMethod &earlier : methods_)
      index_->insert_or_assign(earlier->key(), earlier.get());
  }
  if (index_)
    index_->insert_or_assign(method->key(), method.get());
  methods_.push_back(std::move(method));
}

namespace {

void advanceVersion() {
  methodsVersion.store(methodsVersion.load(std::memory_order_relaxed) + 1,
                       std::memory_order_release);
}

// Brings the caches and flags of every class that inherits `method` up to date.
void publish(Method method, bool replaced) {
  const Selector *key = method->key();
  forEachHeir(method->owner, [&](Class heir) {
    if (heir != method->owner && heir->record->methods.find(key))
      return false;
    updateIfCached(heir, key, method->imp);
    return true;
  });
  noteMethodChange(method->owner, key, replaced);
  advanceVersion();
}

void addOwnMethod(Class cls, SEL selector, IMP imp, const char *types, bool hides) {
  auto *method = new (orOutOfMemory(defaultHeap.allocateSmall(sizeof(objc_method))))
      objc_method{imp, {selector, types}, cls};
  cls->record->methods.add(UniqueMethod(method));
  publish(method, hides);
}

IMP setImp(Method method, IMP imp) {
  const IMP old = method->imp;
  method->imp.store(imp, std::memory_order_release);
  if (method->owner->record->methods.find(method->key()) == method)
    publish(method, true);
  return old;
}

// Returns the class's own method if it has one, and otherwise adds one.
Method addUnlessDefined(Class cls, const Selector *key, IMP imp, const char *types) {
  Method existing = cls->record->methods.find(key);
  if (!existing)
    addOwnMethod(cls, key, imp, types ? internTypedSelector(key, types)->types : "", false);
  return existing;
}

} // namespace

void defineMethod(Class cls, SEL selector, IMP imp, const char *types) {
  addOwnMethod(cls, selector, imp, types, cls->record->methods.find(selector->key) != nullptr);
}

Method findMethod(Class cls, const Selector *key) {
  for (; cls; cls = cls->superclass)
    if (Method method = cls->record->methods.find(key))
      return method;
  return nullptr;
}

IMP findImp(Class cls, const Selector *key) {
  while (cls) {
    if (Method method = cls->record->methods.find(key))
      return method->imp;
    cls = cls->superclass;
    // A superclass's cache answers for all above it, which keeps deep hierarchies linear.
    if (const Probe found = cls ? probeCache(cls, key) : Probe{}; found.isCached())
      return found.imp();
  }
  return nullptr;
}

void refreshCaches(Class cls) {
  forEachHeir(cls, [](Class heir) {
    for (const Selector *key : cachedSelectors(heir))
      updateIfCached(heir, key, findImp(heir, key));
    return true;
  });
  advanceVersion();
}

} // namespace miniobjc

using namespace miniobjc;

BOOL class_addMethod(Class cls, SEL selector, IMP imp, const char *types) {
  if (!cls || !selector)
    return NO;
  const ClassGuard guard(cls);
  // A null IMP serves only to hide a method, and the runtime calls some without a look.
  if (!imp && (!findMethod(cls, selector->key) || asKnownSet(selector->key)))
    return NO;
  return !addUnlessDefined(cls, selector->key, imp, types);
}

IMP class_replaceMethod(Class cls, SEL selector, IMP imp, const char *types) {
  if (!cls || !selector || !imp)
    return nullptr;
  const ClassGuard guard(cls);
  Method existing = addUnlessDefined(cls, selector->key, imp, types);
  return existing ? setImp(existing, imp) : nullptr;
}

IMP method_setImplementation(Method method, IMP imp) {
  if (!method || !imp)
    return nullptr;
  const Guard guard(*classesLock);
  return setImp(method, imp);
}

void method_exchangeImplementations(Method first, Method second) {
  if (!first || !second)
    return;
  const Guard guard(*classesLock);
  setImp(second, setImp(first, second->imp));
}

Method *class_copyMethodList(Class cls, unsigned *count) {
  if (!cls)
    return emptyList(count);
  const ClassGuard guard(cls);
  const auto methods = cls->record->methods.all();
  Method *list = copyMembers(methods, count);
  std::reverse(list, list + (list ? methods.size() : 0));
  return list;
}

SEL method_getName(Method method) { return method ? method->description.name : nullptr; }

IMP method_getImplementation(Method method) { return method ? method->imp.load() : nullptr; }

const char *method_getTypeEncoding(Method method) {
  return method ? method->description.types : nullptr;
}

objc_method_description *method_getDescription(Method method) {
  return method ? &method->description : nullptr;
}
