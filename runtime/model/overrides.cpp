#include "model/overrides.h"

#include "model/observer.h"

namespace miniobjc {
namespace {

constexpr KnownSet allocationSelectors = setOf(Known::Alloc, Known::AllocWithZone);
constexpr KnownSet coreSelectors =
    setOf(Known::New, Known::Self, Known::Class, Known::IsKindOfClass, Known::RespondsToSelector);

KnownSet vouchedFor(const ClassRecord &record) {
  const ClassPair &pair = *record.pair;
  KnownSet vouched = record.overrides.builtIn;
  if (record.overrides.defined & setOf(Known::CountingMarker))
    vouched |= countingSelectors;
  if (pair.classSide.overrides.defined & setOf(Known::AllocationMarker))
    vouched |= allocationSelectors | setOf(Known::Init);
  return vouched;
}

void findStructors(Class cls) {
  ClassPair &pair = pairOf(cls);
  const auto own = [&record = pair.instanceSide](Known which) {
    return record.overrides.defined & setOf(which) ? record.methods.find(known(which)) : nullptr;
  };
  ClassPair *base = cls->superclass ? &pairOf(cls->superclass) : nullptr;
  if (base && !base->constructor && !base->destructor)
    base = base->baseWithStructors;
  pair.baseWithStructors.store(base, std::memory_order_release);
  pair.constructor.store(own(Known::CxxConstruct), std::memory_order_release);
  pair.destructor.store(own(Known::CxxDestruct), std::memory_order_release);
}

// The superclass is up to date.
void inheritOverrides(Class cls) {
  Overrides &own = cls->record->overrides;
  KnownSet implemented = own.defined;
  KnownSet custom = own.defined & (own.replaced | ~vouchedFor(*cls->record));
  if (Class superclass = cls->superclass) {
    implemented |= superclass->record->overrides.implemented;
    custom |= superclass->record->overrides.custom & ~own.defined;
  }
  own.implemented.store(implemented, std::memory_order_relaxed);
  own.custom.store(custom, std::memory_order_relaxed);
  if (!cls->has(ClassFlag::Meta))
    findStructors(cls);
}

} // namespace

void updateFlags(Class cls) {
  using enum ClassFlag;
  const ClassPair &pair = pairOf(cls);
  Class meta = cls->isa;
  const ClassFlags old = cls->flags();
  ClassFlag gained{}, lost{};
  const auto decide = [&](ClassFlag flag, bool wanted) {
    if (wanted != old.has(flag))
      (wanted ? gained : lost) = (wanted ? gained : lost) | flag;
  };

  const Granules granules = granulesOf(roundUp(pair.usedSize, objectAlignment), pair.alignment);
  if (pair.registered && cls->granules != granules)
    cls->granules = granules;
  decide(Small, cls->granules && !implements(cls, Known::CxxConstruct));
  decide(HasDestructor, implements(cls, Known::CxxDestruct));

  const bool ready = old.has(Initialized);
  // A change to a metaclass that object_setClass has lent to the class does not lead here.
  const bool hasOwnMeta = meta == metaclassOf(cls);
  const bool allocates =
      hasOwnMeta && implements(meta, Known::Alloc) && !overrides(meta, allocationSelectors);
  decide(DefaultAlloc, ready && allocates);
  decide(DefaultInit, ready && (allocates || implements(cls, Known::Init)) &&
                          !overrides(cls, setOf(Known::Init)));
  decide(DefaultCounting, ready && !old.has(Uncounted) && !overrides(cls, countingSelectors) &&
                              !(observer && observer->wantsCounts(cls)));
  decide(DefaultCore, ready && hasOwnMeta && implements(cls, Known::Self) &&
                          !overrides(cls, coreSelectors) && !overrides(meta, coreSelectors));
  decide(DefaultDealloc, ready && !overrides(cls, setOf(Known::Dealloc)));

  if (old.has(PackedIsa) && (overridesCounting(cls, setOf(Known::Retain, Known::Release)) ||
                             (observer && observer->wantsCounts(cls))))
    packedCountingIsDefault = false;
  if (lost != ClassFlag{})
    cls->clear(lost);
  if (gained != ClassFlag{})
    cls->set(gained);
}

void settleNewClass(Class cls) {
  inheritOverrides(cls);
  inheritOverrides(cls->isa);
  updateFlags(cls);
  cls->isa.load()->set(ClassFlag::Realized);
  cls->set(ClassFlag::Realized);
}

void updateOverrides(Class cls) {
  forEachHeir(cls, [](Class heir) {
    inheritOverrides(heir);
    updateFlags(instanceClassOf(heir));
    return true;
  });
}

void noteMethodChange(Class cls, const Selector *key, bool replaced) {
  const KnownSet changed = asKnownSet(key);
  if (!changed)
    return;
  Overrides &own = cls->record->overrides;
  own.defined |= changed;
  if (replaced)
    own.replaced |= changed;
  // The marker vouches for the methods that the class has by then.
  if (key == known(Known::CountingMarker))
    own.replaced &= ~countingSelectors;
  if (!cls->has(ClassFlag::Realized))
    return;
  updateOverrides(cls);
  // This class method also vouches for -init.
  if (key == known(Known::AllocationMarker))
    updateOverrides(instanceClassOf(cls));
}

} // namespace miniobjc
