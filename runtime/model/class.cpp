// The life of a class: adopted from its compiler, linked to its superclass, realized on first use.
#include "model/class.h"

#include "model/cache.h"
#include "model/method.h"
#include "model/overrides.h"
#include "model/protocol.h"

namespace miniobjc {

MINIOBJC_GLOBAL Immortal<Lock> classesLock(Rank::Classes);
MINIOBJC_GLOBAL Immortal<FlatSet<Class>> packedClasses;

namespace {

void adoptStruct(Class cls, ClassRecord &record, ClassPair &pair, ClassFlag flags) {
  record.pair = &pair;
  record.cls = cls;
  cls->record = &record;
  cls->granules = 0;
  cls->hasOddInstances.store(false, std::memory_order_relaxed);
  startCache(cls);
  cls->flagBits.store(static_cast<uint16_t>(flags), std::memory_order_release);
}

void attachToSuperclass(Class cls) {
  for (Class side : {cls, metaclassOf(cls)}) {
    if (!side->superclass)
      continue;
    ClassRecord &record = *side->record;
    record.previousSibling = nullptr;
    record.nextSibling = std::exchange(side->superclass.load()->record->firstSubclass, side);
    if (record.nextSibling)
      record.nextSibling->record->previousSibling = side;
  }
}

// Reflection lists what `describe` adds in the order of its declarations, ahead of all older
// members. A property that is declared again is listed twice.
template <class Describe> void addMembers(ClassPair &pair, Describe describe) {
  const std::array sides{&pair.instanceSide, &pair.classSide};
  const std::array methodCounts{sides[0]->methods.all().size(), sides[1]->methods.all().size()};
  std::array properties{std::exchange(sides[0]->properties, {}),
                        std::exchange(sides[1]->properties, {})};
  const Vector<Protocol *> protocols = std::exchange(pair.protocols, {});
  describe();
  for (const size_t side : {0, 1}) {
    sides[side]->methods.reverseFrom(methodCounts[side]);
    std::ranges::move(properties[side], std::back_inserter(sides[side]->properties));
  }
  for (Protocol *protocol : protocols)
    listProtocol(pair.protocols, protocol);
}

// The superclass is realized.
void realizeOne(Class cls) {
  ClassPair &pair = pairOf(cls);
  if (Class superclass = cls->superclass) {
    pair.usedSize = pairOf(superclass).usedSize;
    pair.alignment = pairOf(superclass).alignment;
    if (superclass->has(ClassFlag::PackedIsa) && Isa::canPack(cls))
      cls->set(ClassFlag::PackedIsa);
    if (superclass->has(ClassFlag::Uncounted))
      cls->set(ClassFlag::Uncounted);
  }
  attachToSuperclass(cls);
  if (pair.describe)
    addMembers(pair, [&] { pair.describe(cls); });
  for (const CategorySource &category : std::exchange(pair.categories, {}))
    addCategory(cls, category);
  if (cls->superclass ? metaclassOf(cls->superclass)->has(ClassFlag::Uncounted)
                      : !pair.dialect.classesAreCounted)
    metaclassOf(cls)->set(ClassFlag::Uncounted);
  if (cls->has(ClassFlag::PackedIsa))
    packedClasses->insert(cls);
  settleNewClass(cls);
}

} // namespace

ClassPair &adoptClass(Class cls, Class meta, const char *name, Origin origin) {
  ClassPair &pair = *make<ClassPair>();
  pair.name = name;
  pair.origin = origin;
  pair.classSide.version = 7; // what Apple's metaclasses report
  pair.registered = origin != Origin::Dynamic;
  cls->isa.store(meta, std::memory_order_relaxed);
  adoptStruct(meta, pair.classSide, pair, ClassFlag::Adopted | ClassFlag::Meta);
  adoptStruct(cls, pair.instanceSide, pair, ClassFlag::Adopted);
  numberClass(cls);
  return pair;
}

void numberClass(Class cls) {
  static constinit uint32_t defined = 0;
  pairOf(cls).ordinal = ++defined;
}

void addCategory(Class cls, const CategorySource &category) {
  addMembers(pairOf(cls), [&] { category.describe(category.metadata, cls); });
}

void linkClass(Class cls, Class superclass) {
  Class meta = metaclassOf(cls), supermeta = superclass ? superclass->isa.load() : nullptr;
  cls->superclass.store(superclass, std::memory_order_release);
  meta->superclass.store(superclass ? supermeta : cls, std::memory_order_release);
  meta->isa.store(superclass ? supermeta->isa.load() : meta, std::memory_order_release);
  pairOf(cls).linked = true;
}

void realizeLocked(Class cls) {
  if (!cls->has(ClassFlag::Adopted))
    fatal("class %p was used before its image was loaded", static_cast<void *>(cls));
  if (const ClassPair &pair = pairOf(cls); !pair.linked)
    fatal("class %s cannot be used: its superclass %s is missing", pair.name,
          pair.superclassName ? pair.superclassName : "or one above it");
  Vector<Class> chain;
  for (cls = instanceClassOf(cls); cls && !cls->has(ClassFlag::Realized); cls = cls->superclass)
    chain.push_back(cls);
  while (!chain.empty()) {
    realizeOne(chain.back());
    chain.pop_back();
  }
}

void realizeSlowly(Class cls) {
  const Guard guard(*classesLock);
  realizeLocked(cls);
}

void detachFromSuperclass(Class cls) {
  for (Class side : {cls, metaclassOf(cls)}) {
    if (!side->superclass)
      continue;
    const ClassRecord &record = *side->record;
    (record.previousSibling ? record.previousSibling->record->nextSibling
                            : side->superclass.load()->record->firstSubclass) = record.nextSibling;
    if (record.nextSibling)
      record.nextSibling->record->previousSibling = record.previousSibling;
  }
}

} // namespace miniobjc

using namespace miniobjc;

const char *class_getName(Class cls) { return cls ? nameOf(cls) : "nil"; }

BOOL class_isMetaClass(Class cls) { return cls && cls->has(ClassFlag::Meta); }

Class class_getSuperclass(Class cls) { return cls ? cls->superclass.load() : nullptr; }

size_t class_getInstanceSize(Class cls) { return cls ? instanceSizeOf(realized(cls)) : 0; }

int class_getVersion(Class cls) { return cls ? cls->record->version : 0; }

void class_setVersion(Class cls, int version) {
  if (cls)
    cls->record->version = version;
}

Class miniobjc::changeSuperclass(Class cls, Class superclass) {
  cls = instanceClassOf(cls);
  superclass = realized(instanceClassOf(superclass));
  const ClassGuard guard(cls);
  if (inherits(superclass, cls)) {
    warn("class_setSuperclass: making %s a subclass of %s would form a cycle", nameOf(cls),
         nameOf(superclass));
    return nullptr;
  }
  Class old = cls->superclass;
  detachFromSuperclass(cls);
  linkClass(cls, superclass);
  attachToSuperclass(cls);
  // The subclasses may have a new root metaclass.
  forEachHeir(cls, [](Class heir) {
    linkClass(heir, heir->superclass);
    return true;
  });
  for (Class side : {cls, metaclassOf(cls)}) {
    refreshCaches(side);
    updateOverrides(side);
  }
  return old;
}
