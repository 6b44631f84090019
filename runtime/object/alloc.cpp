// How an object is born, in the order that it happens: decide, size, allocate, set the isa,
// construct.
//
//   first:   objc_alloc → objc_msgSend → +alloc → _objc_rootAlloc → _objc_rootAllocWithZone
//   later:   objc_alloc → _objc_rootAllocWithZone
#include "object/alloc.h"

#include "dispatch/initialize.h"
#include "object/counting.h"

using namespace miniobjc;
using enum ClassFlag;

namespace {

// The steps, each of which is defined below its first use.
inline id callAlloc(Class cls, Known message);
inline id callAllocInit(Class cls);
id sendAlloc(Class cls, Known message);
id sendAllocThenInit(Class cls);
inline id createCommonInstance(Class cls);
id createInstanceOrComplain(Class cls);
inline id createInstance(Class cls, size_t extraBytes, void *zone);
inline id allocateInstance(Class cls, size_t extraBytes, miniobjc_zone *zone);
inline id allocatePacked(Class cls, size_t size, size_t alignment);
inline id allocateRaw(Class cls, size_t size, size_t alignment, miniobjc_zone *zone);
inline void *allocateFromDefault(size_t size, size_t alignment);
void *allocateFromZone(miniobjc_zone *zone, size_t size, size_t alignment);
inline id withIsa(void *memory, Isa isa);
id constructOrFree(id object, Class cls);
bool construct(id object, Class cls);

constinit std::atomic<id (*)(Class)> badAllocHandler = nullptr;

} // namespace

// ---- Entry points. `announce` tells a tool of the call, if one is running.

id objc_alloc(Class cls) {
  cls = announce(cls, __func__);
  return cls ? callAlloc(cls, Known::Alloc) : nullptr;
}

id objc_allocWithZone(Class cls) {
  cls = announce(cls, __func__);
  return cls ? callAlloc(cls, Known::AllocWithZone) : nullptr;
}

id objc_alloc_init(Class cls) {
  cls = announce(cls, __func__);
  return cls ? callAllocInit(cls) : nullptr;
}

id objc_opt_new(Class cls) {
  cls = announce(cls, __func__);
  return cls && cls->has(DefaultCore) ? callAllocInit(cls) : send(asObject(cls), Known::New);
}

// The bodies of +alloc and +allocWithZone: are never inlined, so that a breakpoint sees every call.
[[gnu::noinline]] id _objc_rootAlloc(Class cls) {
  return callAlloc(announce(cls, __func__), Known::AllocWithZone);
}

[[gnu::noinline]] id _objc_rootAllocWithZone(Class cls, void *) {
  return createCommonInstance(cls);
}

id _objc_rootInit(id object) { return object; }

void _objc_setBadAllocHandler(id (*handler)(Class)) { badAllocHandler = handler; }

id class_createInstance(Class cls, size_t extraBytes) {
  return cls ? createInstance(announce(cls, __func__), extraBytes, nullptr) : nullptr;
}

id class_createInstanceFromZone(Class cls, size_t extraBytes, void *zone) {
  return cls ? createInstance(announce(cls, __func__), extraBytes, zone) : nullptr;
}

id objc_constructInstance(Class cls, void *bytes) {
  if (!cls || !bytes || realized(cls)->has(Meta))
    return nullptr;
  id object = withIsa(bytes, Isa::raw(cls));
  place(object);
  makeMortal(object);
  return construct(object, cls) ? object : nullptr;
}

namespace {

// ---- Decide: skip the message unless somebody has overridden the method. The flags say so, and
// are off until +initialize has ended.

[[gnu::always_inline]] inline id callAlloc(Class cls, Known message) {
  if (cls->has(DefaultAlloc)) [[likely]]
    return _objc_rootAllocWithZone(cls, nullptr);
  return sendAlloc(cls, message);
}

[[gnu::always_inline]] inline id callAllocInit(Class cls) {
  const ClassFlags flags = cls->flags();
  if (flags.has(DefaultAlloc | DefaultInit)) [[likely]]
    return _objc_rootAllocWithZone(cls, nullptr);
  if (flags.has(DefaultAlloc)) [[likely]]
    return send(_objc_rootAllocWithZone(cls, nullptr), Known::Init);
  return sendAllocThenInit(cls);
}

[[gnu::noinline]] id sendAlloc(Class cls, Known message) {
  if (!cls->has(Initialized) && vouchesForAllocation(cls) && initialized(cls)->has(DefaultAlloc))
    return _objc_rootAllocWithZone(cls, nullptr);
  return send(asObject(cls), message, static_cast<void *>(nullptr));
}

// An overridden +alloc may return an instance of another class.
[[gnu::noinline]] id sendAllocThenInit(Class cls) {
  id object = sendAlloc(cls, Known::Alloc);
  return object && classOf(object)->has(DefaultInit) ? object : send(object, Known::Init);
}

// ---- Make the instance.

// The common case takes all the steps below with no call: a small packed object, with nothing to
// construct, in a block that this thread has freed. Such a thread already has its `newborn`.
[[gnu::always_inline]] inline id createCommonInstance(Class cls) {
  const ClassFlags flags = cls->flags();
  if (!flags.has(Small | PackedIsa | Initialized, /*butNot=*/BornShared)) [[unlikely]]
    return createInstanceOrComplain(cls);
  void *memory = takeRecycled(cls->granules);
  if (!memory) [[unlikely]]
    return createInstanceOrComplain(cls);
  id object = withIsa(memory, ownerThread.newborn.withClass(cls, flags.has(HasDestructor)));
  if (observer) [[unlikely]]
    return observer->born(object, cls->granules * objectAlignment);
  return object;
}

[[gnu::noinline]] id createInstanceOrComplain(Class cls) {
  if (id object = createInstance(cls, 0, nullptr)) [[likely]]
    return object;
  if (id(*handler)(Class) = badAllocHandler)
    return handler(cls);
  fatal("could not allocate an instance of class %s", nameOf(cls));
}

[[gnu::always_inline]] inline id createInstance(Class cls, size_t extraBytes, void *zone) {
  id object = allocateInstance(cls, extraBytes, static_cast<miniobjc_zone *>(zone));
  return !object || cls->has(Small) ? object : constructOrFree(object, cls);
}

// ---- Size.

[[gnu::always_inline]] inline id allocateInstance(Class cls, size_t extraBytes,
                                                  miniobjc_zone *zone) {
  const bool small = cls->has(Small);
  size_t size = small ? cls->granules * objectAlignment : 0, alignment = objectAlignment;
  if (!small || extraBytes) [[unlikely]] {
    if (extraBytes > PTRDIFF_MAX / 2 || realized(cls)->has(Meta))
      return nullptr;
    size = roundUp(instanceSizeOf(cls) + extraBytes, objectAlignment);
    alignment = std::max<size_t>(pairOf(cls).alignment, objectAlignment);
  }
  id object = zone || !cls->has(PackedIsa) ? allocateRaw(cls, size, alignment, zone)
                                           : allocatePacked(cls, size, alignment);
  if (observer && object) [[unlikely]]
    observer->born(object, size);
  return object;
}

// ---- Allocate, and set the isa.

[[gnu::always_inline]] inline id allocatePacked(Class cls, size_t size, size_t alignment) {
  cls->admitInstanceOf(granulesOf(size, alignment));
  const Owner owner = ownerAtBirth(cls); // first, because a new thread gets its bins with its id
  void *memory = allocateFromDefault(size, alignment);
  if (!memory)
    return nullptr;
  return withIsa(memory, Isa::newborn(owner).withClass(cls, cls->has(HasDestructor)));
}

[[gnu::always_inline]] inline id allocateRaw(Class cls, size_t size, size_t alignment,
                                             miniobjc_zone *zone) {
  const size_t distance = roundUp(sizeof(Header) + (zone ? sizeof(ZoneStamp) : 0), alignment);
  const Owner owner = ownerAtBirth(cls);
  void *block = zone ? allocateFromZone(zone, distance + size, alignment)
                     : allocateFromDefault(distance + size, alignment);
  if (!block)
    return nullptr;
  id object = withIsa(static_cast<char *>(block) + distance, Isa::raw(cls));
  markHeader(object, true);
  new (&headerOf(object))
      Header{static_cast<uint32_t>(distance), zone != nullptr,
             zone ? Granules{} : granulesOf(distance + size, alignment), owner, 0};
  return object;
}

[[gnu::always_inline]] inline void *allocateFromDefault(size_t size, size_t alignment) {
  const Granules granules = granulesOf(size, alignment);
  if (!granules) [[unlikely]]
    return defaultHeap.allocate(size, alignment);
  void *block = takeRecycled(granules);
  return block ? block : defaultHeap.allocateSmall(size);
}

[[gnu::noinline]] void *allocateFromZone(miniobjc_zone *zone, size_t size, size_t alignment) {
  void *block = zone->allocate(zone, size, alignment);
  return block ? new (memset(block, 0, size)) ZoneStamp{zone, size} : nullptr;
}

inline id withIsa(void *memory, Isa isa) {
  *static_cast<uintptr_t *>(memory) = isa.word();
  return static_cast<id>(memory);
}

// ---- Construct, from the root down. If one fails or throws, what was built is destroyed.

[[gnu::noinline]] id constructOrFree(id object, Class cls) {
  bool constructed = false;
  const Finally undo([&] {
    if (!constructed)
      freeObject(object);
  });
  constructed = construct(object, cls);
  return constructed ? object : nullptr;
}

bool construct(id object, Class cls) {
  if (!implements(cls, Known::CxxConstruct))
    return true;
  const auto fromTheRoot = [object](const auto &self, const ClassPair *part,
                                    const ClassPair *&built) -> bool {
    if (const ClassPair *base = part->baseWithStructors; base && !self(self, base, built))
      return false;
    Method constructor = part->constructor;
    if (constructor && !callImp<id>(constructor->imp, object, known(Known::CxxConstruct)))
      return false;
    built = part;
    return true;
  };
  const ClassPair *built = nullptr;
  const Finally undo([&] {
    if (built != &pairOf(cls))
      destruct(object, built);
  });
  return fromTheRoot(fromTheRoot, &pairOf(cls), built);
}

} // namespace

id miniobjc::allocateForCopy(Class cls, size_t extraBytes, miniobjc_zone *zone) {
  return allocateInstance(announce(cls, "object_copy"), extraBytes, zone);
}

id miniobjc::allocateWithHeader(Class cls, size_t size) {
  id object = allocateRaw(cls, size, objectAlignment, nullptr);
  if (observer && object) [[unlikely]] {
    observer->enters(cls, "_Block_copy");
    observer->born(object, size);
  }
  return object;
}
