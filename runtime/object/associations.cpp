#include "object/associations.h"

#include "object/pin.h"

namespace miniobjc {

MINIOBJC_GLOBAL Immortal<AssociationTable> associations;

namespace {

// The parts of a policy.
constexpr objc_AssociationPolicy owns = 1, copies = 2, atomic = 0x100;

// SmallMap keeps the null key for vacant entries, and users may pass it.
const void *storedKey(const void *key) { return key ? key : &associations; }

void drop(const Association &association) {
  if (association.policy & owns)
    Pin::releaseWhenUnpinned(association.value);
}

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

// False if there was none.
bool removeAll(id object) {
  auto &stripe = (*associations)[object];
  std::unique_lock held(stripe.lock);
  const auto entries = stripe.take(object);
  held.unlock();
  entries.forEach([](const void *, const Association &association) { drop(association); });
  return !entries.empty();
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
  if (homeOf(object) == Home::Isa)
    setFlag(object, Isa::HasAssociations);
  drop(exchange(object, storedKey(key), {value, policy}));
}

id objc_getAssociatedObject(id object, const void *key) {
  if (!object || !associations->mayHold(object))
    return nullptr;
  auto &stripe = (*associations)[object];
  std::unique_lock held(stripe.lock);
  auto *entries = stripe.find(object);
  const Association *found = entries ? entries->find(storedKey(key)) : nullptr;
  if (!found)
    return nullptr;
  return found->policy & atomic ? objc_autorelease(retainAndUnlock(found->value, held))
                                : found->value;
}

void objc_removeAssociatedObjects(id object) {
  if (object && associations->mayHold(object))
    removeAll(object);
}
