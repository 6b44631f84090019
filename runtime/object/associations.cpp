#include "object/associations.h"

#include "object/pin.h"

namespace miniobjc {

MINIOBJC_GLOBAL Immortal<AssociationTable> associations;

namespace {

// The parts of a policy.
constexpr objc_AssociationPolicy owns = 1, copies = 2, atomic = 0x100;

// SmallMap keeps the null key for vacant entries, and users may pass it. They also pass _cmd in one
// place and @selector() in another, which the GNU ABIs give different addresses.
const void *storedKey(const void *key) { return key ? canonicalIfSelector(key) : &associations; }

[[gnu::noinline]] void drop(id value) { Pin::releaseWhenUnpinned(value); }

Association exchange(id object, const void *key, Association next) {
  auto &stripe = (*associations)[object];
  const Guard guard(stripe.lock);
  auto *entries = next.value ? &stripe.findOrAdd(object) : stripe.find(object);
  Association *entry = entries ? entries->find(key) : nullptr;
  if (!entry) {
    if (next.value)
      entries->insert(key, next);
    return {};
  }
  const Association old = std::exchange(*entry, next);
  if (!next.value)
    entries->erase(key);
  if (entries->empty())
    stripe.take(object);
  return old;
}

id inherited(id object, const void *key) {
  const auto prototypeOf = hooks.prototypeOf.load(std::memory_order_relaxed);
  return prototypeOf && object ? objc_getAssociatedObject(prototypeOf(object), key) : nullptr;
}

// The values that an object owned. Releasing one may come back here for the next link of a long
// chain, so this is all that stays on the stack meanwhile.
struct Values {
  id last;
  Vector<id> *others;
};

[[gnu::noinline]] Values takeAll(id object) {
  auto &stripe = (*associations)[object];
  std::unique_lock held(stripe.lock);
  const auto entries = stripe.take(object);
  held.unlock();
  Values values{};
  entries.forEach([&](const void *, const Association &association) {
    if (!(association.policy & owns))
      return;
    if (values.last && !values.others)
      values.others = make<Vector<id>>();
    if (id earlier = std::exchange(values.last, association.value))
      values.others->push_back(earlier);
  });
  if (values.others) [[unlikely]]
    std::ranges::reverse(*values.others);
  return values;
}

// False if the object owned none.
[[gnu::always_inline]] inline bool removeAll(id object) {
  auto [last, others] = takeAll(object);
  if (!last)
    return false;
  if (others) {
    for (; !others->empty(); others->pop_back())
      drop(others->back());
    Destroy()(others);
  }
  drop(last);
  return true;
}

} // namespace

void discardAssociations(id object) {
  while (removeAll(object) && (*associations)[object].filterOf(object)) {
  }
}

} // namespace miniobjc

using namespace miniobjc;

void objc_setAssociatedObject(id object, const void *key, id value, objc_AssociationPolicy policy) {
  if (!object || (!value && !associations->mayHold(object)))
    return;
  if (policy & owns)
    value = policy & copies ? send(value, Known::Copy) : retain(value);
  if (isInIsa(object))
    setFlag(object, Isa::HasAssociations);
  if (const Association old = exchange(object, storedKey(key), {value, policy}); old.policy & owns)
    drop(old.value);
}

id objc_getAssociatedObject(id object, const void *key) {
  if (!object || !associations->mayHold(object))
    return inherited(object, key);
  auto &stripe = (*associations)[object];
  std::unique_lock held(stripe.lock);
  auto *entries = stripe.find(object);
  const Association *found = entries ? entries->find(storedKey(key)) : nullptr;
  if (!found) {
    held.unlock();
    return inherited(object, key);
  }
  return found->policy & atomic ? objc_autorelease(retainAndUnlock(found->value, held))
                                : found->value;
}

void objc_removeAssociatedObjects(id object) {
  if (object && associations->mayHold(object))
    removeAll(object);
}
