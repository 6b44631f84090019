// How an object is born: decide, size, allocate, set the isa, construct.
//
//   first:   objc_alloc → objc_msgSend → +alloc → _objc_rootAlloc → _objc_rootAllocWithZone
//   later:   objc_alloc → _objc_rootAllocWithZone
#include "object/alloc.h"

#include "dispatch/initialize.h"
#include "dispatch/send.h"
#include "model/observer.h"
#include "object/counting.h"

namespace miniobjc {
namespace {

using enum ClassFlag;

bool construct(id object, Class cls);

constinit std::atomic<id (*)(Class)> badAllocHandler = nullptr;

// ---- Decide: skip the message unless somebody has overridden the method.
//
// Each decision is one test of the class's flags, and the rest is out of line. There, `caller`
// names the exported function to an observer, who may be keeping a flag off in order to hear of it.

// A class with libobjc2's marker method is spared even the first message.
bool vouchesForAllocation(Class cls) {
  return implements(realized(cls)->isa, Known::AllocationMarker);
}

[[gnu::noinline]] id sendAlloc(Class cls, Known message, const char *caller) {
  if ((observer && observer->decides(caller, cls, DefaultAlloc)) ||
      (!cls->has(Initialized) && vouchesForAllocation(cls) && initialized(cls)->has(DefaultAlloc)))
    return _objc_rootAllocWithZone(cls, nullptr);
  return send(asObject(cls), message, static_cast<void *>(nullptr));
}

[[gnu::always_inline]] inline id callAlloc(Class cls, Known message, const char *caller) {
  if (cls->has(DefaultAlloc)) [[likely]]
    return _objc_rootAllocWithZone(cls, nullptr);
  return sendAlloc(cls, message, caller);
}

[[gnu::noinline]] id allocThenInit(Class cls, const char *caller) {
  if (observer && observer->decides(caller, cls, DefaultAlloc | DefaultInit)) [[unlikely]]
    return _objc_rootAllocWithZone(cls, nullptr);
  id object = callAlloc(cls, Known::Alloc, caller);
  Class made = classOf(object);
  return made && made->has(DefaultInit) && vouchesForAllocation(made) ? object
                                                                      : send(object, Known::Init);
}

[[gnu::always_inline]] inline id callAllocInit(Class cls, const char *caller) {
  const ClassFlags flags = cls->flags();
  if (flags.has(DefaultAlloc | DefaultInit)) [[likely]]
    return _objc_rootAllocWithZone(cls, nullptr);
  if (flags.has(DefaultAlloc, /*butNot=*/Observed)) [[likely]]
    return send(_objc_rootAllocWithZone(cls, nullptr), Known::Init);
  return allocThenInit(cls, caller);
}

[[gnu::noinline]] id sendNew(Class cls, const char *caller) {
  if (observer && cls) [[unlikely]]
    observer->decides(caller, cls, DefaultCore);
  return send(asObject(cls), Known::New);
}

// ---- Size.

// 0 if it overflows.
size_t allocationSize(Class cls, size_t extraBytes) {
  constexpr size_t largest = PTRDIFF_MAX / 2;
  return extraBytes > largest ? 0 : roundUp(instanceSizeOf(cls) + extraBytes, objectAlignment);
}

// ---- Allocate, and set the isa.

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

id withIsa(void *memory, Isa isa) {
  *static_cast<uintptr_t *>(memory) = isa.word();
  return static_cast<id>(memory);
}

Isa packedIsa(Class cls) {
  return Isa::newborn(ownerAtBirth(cls)).withClass(cls, cls->has(HasDestructor));
}

[[gnu::always_inline]] inline id allocatePacked(Class cls, size_t size, size_t alignment) {
  cls->admitInstanceOf(granulesOf(size, alignment));
  const Isa isa = packedIsa(cls); // first, because a new thread gets its bins with its id
  void *memory = allocateFromDefault(size, alignment);
  return memory ? withIsa(memory, isa) : nullptr;
}

[[gnu::always_inline]] inline id allocateRaw(Class cls, size_t size, size_t alignment,
                                             miniobjc_zone *zone) {
  const size_t distance = roundUp(sizeof(Header) + (zone ? sizeof(ZoneStamp) : 0), alignment);
  const Owner owner = ownerAtBirth(cls);
  void *block = zone ? allocateFromZone(zone, distance + size, alignment)
                     : allocateFromDefault(distance + size, alignment);
  if (!block)
    return nullptr;
  admitRawInstance(cls);
  id object = withIsa(static_cast<char *>(block) + distance, Isa::raw(cls));
  new (&headerOf(object))
      Header{static_cast<uint32_t>(distance), zone != nullptr,
             zone ? Granules{} : granulesOf(distance + size, alignment), owner, 0};
  return object;
}

[[gnu::noinline]] id constructOrFree(id object, Class cls) {
  bool constructed = false;
  const Finally undo([&] {
    if (!constructed)
      freeObject(object);
  });
  constructed = construct(object, cls);
  return constructed ? object : nullptr;
}

[[gnu::always_inline]] inline id allocateInstance(Class cls, size_t extraBytes, miniobjc_zone *zone,
                                                  const char *caller) {
  const bool small = cls->has(Small);
  size_t size = small ? cls->granules * objectAlignment : 0, alignment = objectAlignment;
  if (!small || extraBytes) [[unlikely]] {
    size = allocationSize(realized(cls), extraBytes);
    alignment = std::max<size_t>(pairOf(cls).alignment, objectAlignment);
    if (!size || cls->has(Meta))
      return nullptr;
  }
  id object = zone || !cls->has(PackedIsa) ? allocateRaw(cls, size, alignment, zone)
                                           : allocatePacked(cls, size, alignment);
  if (observer && object) [[unlikely]]
    observer->born(object, size, caller);
  return object;
}

// All the steps, for any class.
[[gnu::always_inline]] inline id createInstance(Class cls, size_t extraBytes, miniobjc_zone *zone,
                                                const char *caller) {
  id object = allocateInstance(cls, extraBytes, zone, caller);
  return !object || cls->has(Small) ? object : constructOrFree(object, cls);
}

[[gnu::noinline]] id createInstanceOrComplain(Class cls) {
  if (id object = createInstance(cls, 0, nullptr, "_objc_rootAllocWithZone")) [[likely]]
    return object;
  if (id(*handler)(Class) = badAllocHandler)
    return handler(cls);
  fatal("could not allocate an instance of class %s", nameOf(cls));
}

// The same steps for the common case, with no call: a small packed object, with nothing to
// construct, in a block that this thread has freed. Such a thread already has its `newborn`.
[[gnu::always_inline]] inline id createCommonInstance(Class cls) {
  const ClassFlags flags = cls->flags();
  if (!flags.has(Small | PackedIsa, /*butNot=*/BornShared)) [[unlikely]]
    return createInstanceOrComplain(cls);
  void *memory = takeRecycled(cls->granules);
  if (!memory) [[unlikely]]
    return createInstanceOrComplain(cls);
  id object = withIsa(memory, ownerThread.newborn.withClass(cls, flags.has(HasDestructor)));
  if (flags.has(Observed)) [[unlikely]]
    return observer->born(object, cls->granules * objectAlignment, "_objc_rootAllocWithZone");
  return object;
}

// ---- Construct, from the root down. If one fails or throws, what was built is destroyed.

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

id allocateForCopy(Class cls, size_t extraBytes, miniobjc_zone *zone) {
  return allocateInstance(cls, extraBytes, zone, "object_copy");
}

id allocateWithHeader(Class cls, size_t size) {
  return allocateRaw(cls, size, objectAlignment, nullptr);
}

} // namespace miniobjc

using namespace miniobjc;

id objc_alloc(Class cls) { return cls ? callAlloc(cls, Known::Alloc, __func__) : nullptr; }

id objc_allocWithZone(Class cls) {
  return cls ? callAlloc(cls, Known::AllocWithZone, __func__) : nullptr;
}

id objc_alloc_init(Class cls) { return cls ? callAllocInit(cls, __func__) : nullptr; }

id objc_opt_new(Class cls) {
  return cls && cls->has(DefaultCore) ? callAllocInit(cls, __func__) : sendNew(cls, __func__);
}

// These two are never inlined, so that a breakpoint on them sees every allocation.
[[gnu::noinline]] id _objc_rootAlloc(Class cls) {
  return callAlloc(cls, Known::AllocWithZone, __func__);
}

[[gnu::noinline]] id _objc_rootAllocWithZone(Class cls, void *) {
  return createCommonInstance(cls);
}

id _objc_rootInit(id object) { return object; }

void _objc_setBadAllocHandler(id (*handler)(Class)) { badAllocHandler = handler; }

id class_createInstance(Class cls, size_t extraBytes) {
  return cls ? createInstance(cls, extraBytes, nullptr, __func__) : nullptr;
}

id class_createInstanceFromZone(Class cls, size_t extraBytes, void *zone) {
  return cls ? createInstance(cls, extraBytes, static_cast<miniobjc_zone *>(zone), __func__)
             : nullptr;
}

id objc_constructInstance(Class cls, void *bytes) {
  if (!cls || !bytes || realized(cls)->has(Meta))
    return nullptr;
  // There is no room for a header, so a count that the runtime keeps has to be in the isa.
  const bool counted = hasRuntimeCount(cls) && implements(cls, Known::Retain);
  id object = withIsa(bytes, counted && Isa::canPack(cls) ? packedIsa(cls) : Isa::raw(cls));
  return construct(object, cls) ? object : nullptr;
}
