// Classes. A Class is the struct its compiler emitted, of which the runtime uses five words: those
// that the fast paths read. Everything else is in records on the heap.
#pragma once

#include "base/lock.h"
#include "isa/isa.h"
#include "model/hooks.h"
#include "model/members.h"
#include "zone/recycler.h"

namespace miniobjc {

struct Bucket;
struct ClassRecord;

enum class ClassFlag : uint16_t {
  Meta = 1U << 0,
  Realized = 1U << 1,
  // Every ABI's compiler leaves this bit of word 4 clear, so it tells ours from a struct that no
  // loader has seen.
  Adopted = 1U << 2,

  // How instances are made.
  PackedIsa = 1U << 3,
  HasDestructor = 1U << 4,
  Small = 1U << 5,      // `granules` is the size, and there is no constructor
  BornShared = 1U << 6, // instances tend to cross threads, so they start with no owner
  Uncounted = 1U << 7,  // of literals and the like, which get no counting messages

  // +initialize has ended. Direct class methods compiled for gnustep-2.2 test this very bit.
  Initialized = 1U << 8,

  // The fast paths, which are off until then: see overrides.h.
  DefaultAlloc = 1U << 9,
  DefaultInit = 1U << 10,
  DefaultCounting = 1U << 11,
  DefaultCore = 1U << 12,
  DefaultDealloc = 1U << 13,

  // It holds the methods of one object, whose class still appears to be the superclass.
  Hidden = 1U << 15,
};

constexpr ClassFlag operator|(ClassFlag left, ClassFlag right) {
  return static_cast<ClassFlag>(static_cast<uint16_t>(left) | static_cast<uint16_t>(right));
}

// One reading of a class's flags.
struct ClassFlags {
  uint16_t bits;
  constexpr bool has(ClassFlag all, ClassFlag butNot = {}) const {
    return (bits & static_cast<uint16_t>(all | butNot)) == static_cast<uint16_t>(all);
  }
};

} // namespace miniobjc

struct objc_class {
  std::atomic<Class> isa;
  std::atomic<Class> superclass;
  std::atomic<miniobjc::Bucket *> buckets; // the method cache
  miniobjc::ClassRecord *record;
  std::atomic<uint16_t> flagBits;
  miniobjc::Granules granules;       // of an instance with no extra bytes, once the layout is final
  std::atomic<bool> hasOddInstances; // some packed instance has a block of another size
  std::atomic<uint32_t> bucketMask;

  // The size of the block of every packed instance, or 0.
  miniobjc::Granules blockGranules() const {
    return hasOddInstances.load(std::memory_order_relaxed) ? 0 : granules;
  }
  void admitInstanceOf(miniobjc::Granules size) {
    if (size != granules && !hasOddInstances.load(std::memory_order_relaxed))
      hasOddInstances.store(true, std::memory_order_relaxed);
  }

  // A flag is set after what it promises has been written.
  miniobjc::ClassFlags flags() const { return {flagBits.load(std::memory_order_acquire)}; }
  bool has(miniobjc::ClassFlag all) const { return flags().has(all); }
  void set(miniobjc::ClassFlag flags) { flagBits.fetch_or(static_cast<uint16_t>(flags)); }
  void clear(miniobjc::ClassFlag flags) { flagBits.fetch_and(~static_cast<uint16_t>(flags)); }
};
static_assert(sizeof(objc_class) == 5 * sizeof(void *));

namespace miniobjc {

// Guards every record of the model: classes, their members, and protocols.
extern Immortal<Lock> classesLock;

// The classes that may have packed instances, by birth or by object_setClass.
extern Immortal<FlatSet<Class>> packedClasses;

struct ClassPair;

// Which known selectors a class answers, and which of those with something other than the standard
// behaviour. overrides.cpp keeps these.
struct Overrides {
  KnownSet defined = 0;  // by the class itself
  KnownSet builtIn = 0;  // of those, the ones that the runtime gave it
  KnownSet replaced = 0; // of those, the ones that are no longer the class's first definition
  std::atomic<KnownSet> implemented = 0;
  std::atomic<KnownSet> custom = 0;
};

// What a class and its metaclass each have.
struct ClassRecord {
  ClassPair *pair = nullptr;
  Class cls = nullptr;
  const void *metadata = nullptr; // the loader's
  // The start of the block that holds the buckets. Valgrind reports one that nothing points to.
  void *cacheTable = nullptr;
  // The tree of realized classes. A root metaclass is a child of its root class.
  Class firstSubclass = nullptr, nextSibling = nullptr, previousSibling = nullptr;
  MethodList methods;
  PropertyList properties;
  Overrides overrides;
  int version = 0;
  std::atomic<void *> observation = nullptr; // the observer's own record of the class
};

// A category, as a loader declares it. `describe` adds its members to a realized class.
struct CategorySource {
  const char *className;
  const void *metadata;
  void (*describe)(const void *metadata, Class cls);
  IMP load;
  Class cls = nullptr; // for ABIs that point to the class instead of naming it
};

enum class Origin : uint8_t { Compiled, Dynamic, BuiltIn };

enum class Initialization : uint32_t { NotStarted, Running, Finished };

// What a class and its metaclass have in common.
struct ClassPair {
  ClassRecord instanceSide, classSide;
  const char *name = nullptr;
  Origin origin = Origin::Dynamic;
  bool linked = false;     // its superclasses are all known
  bool registered = false; // its layout is final
  bool loaded = false;     // its +load, if it has one, has been taken in hand
  bool duplicated = false;
  uint8_t lookups = 0; // by name, while it is not yet in the lock-free table
  Dialect dialect;
  uint32_t ordinal = 0;     // rises with each class that is defined
  Class original = nullptr; // of a duplicate, which shares its metaclass and its +initialize

  // The loader's function that adds the ivars, methods, properties and protocols.
  void (*describe)(Class cls) = nullptr;
  const char *superclassName = nullptr; // for ABIs that name it instead of pointing to it
  IMP load = nullptr;
  Vector<CategorySource> categories; // those that wait for the class to be realized

  uint32_t usedSize = sizeof(objc_object); // the end of the last ivar
  uint32_t alignment = alignof(objc_object);
  Vector<Unique<objc_ivar>> ivars;
  Vector<Protocol *> protocols;
  Unique<std::array<String, 2>> ivarLayouts; // strong and weak, made on request

  // The class's own .cxx_construct and .cxx_destruct, and the nearest superclass with either.
  std::atomic<Method> constructor = nullptr, destructor = nullptr;
  std::atomic<ClassPair *> baseWithStructors = nullptr;

  std::atomic<Initialization> initialization = Initialization::NotStarted;
  struct Initializer *initializer = nullptr; // the thread that is in +initialize
};

inline ClassPair &pairOf(Class cls) { return *cls->record->pair; }
inline const char *nameOf(Class cls) { return pairOf(cls).name; }
inline id asObject(Class cls) { return reinterpret_cast<id>(cls); }
// The class for a class or its metaclass.
inline Class instanceClassOf(Class cls) { return pairOf(cls).instanceSide.cls; }
// Its own, which is not its isa if it is a duplicate or object_setClass has lent it another.
inline Class metaclassOf(Class cls) { return pairOf(cls).classSide.cls; }

inline size_t instanceSizeOf(Class cls) {
  return cls->has(ClassFlag::Meta) ? sizeof(objc_class) : roundUp(pairOf(cls).usedSize, 8);
}

inline bool inherits(Class cls, Class ancestor) {
  while (cls && cls != ancestor)
    cls = cls->superclass;
  return cls;
}

// For a realized class.
inline Dialect dialectOf(Class cls) {
  while (Class superclass = cls->superclass)
    cls = superclass;
  return pairOf(cls).dialect;
}

// Takes over words 2 to 4 of both structs, and gives them records. The superclass is untouched.
ClassPair &adoptClass(Class cls, Class meta, const char *name, Origin origin);

// Puts a class behind all others in the order of definitions. Needs classesLock.
void numberClass(Class cls);

// Points the class and its metaclass at their superclasses. Needs classesLock.
void linkClass(Class cls, Class superclass);

// Gives a linked class and its superclasses their members and their layout. Needs classesLock.
void realizeLocked(Class cls);
void realizeSlowly(Class cls);

// Gives a class that has its own members those of a category. Needs classesLock.
void addCategory(Class cls, const CategorySource &category);

inline Class realized(Class cls) {
  if (!cls->has(ClassFlag::Realized)) [[unlikely]]
    realizeSlowly(cls);
  return cls;
}

// Holds classesLock for a realized class.
class ClassGuard : Guard {
public:
  explicit ClassGuard(Class cls) : Guard((realized(cls), *classesLock)) {}
};

// class_setSuperclass, with no +initialize. Takes classesLock.
Class changeSuperclass(Class cls, Class superclass);

// Takes a realized class and its metaclass out of their superclasses' lists. Needs classesLock.
void detachFromSuperclass(Class cls);

// Visits `root` and the realized classes below it, parents first, skipping what is below any class
// for which `visit` returns false. It does not recurse, so depth is no limit. Needs classesLock.
template <class Visit> void forEachHeir(Class root, Visit visit) {
  for (Class cls = root;;) {
    if (visit(cls) && cls->record->firstSubclass) {
      cls = cls->record->firstSubclass;
      continue;
    }
    while (cls != root && !cls->record->nextSibling)
      cls = cls->superclass;
    if (cls == root)
      return;
    cls = cls->record->nextSibling;
  }
}

} // namespace miniobjc
