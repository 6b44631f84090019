#include "object/dealloc.h"

#include "object/alloc.h"
#include "object/associations.h"
#include "object/counting.h"
#include "object/monitor.h"
#include "object/weak.h"

namespace miniobjc {
namespace {

bool isAllocated(id object) {
  return hasIsa(object) && realized(classOf(object)) && isCounted(object);
}

[[gnu::always_inline]] inline void destructWhole(id object) {
  Class cls = isaOf(object).cls();
  destruct(object, cls->has(ClassFlag::HasDestructor) ? &pairOf(cls) : nullptr);
}

} // namespace

void destruct(id object, const ClassPair *part) {
  while (part) {
    Method destructor = part->destructor.load(std::memory_order_acquire);
    // First, because the destructor of a hidden class frees that class.
    part = part->baseWithStructors.load(std::memory_order_acquire);
    if (destructor)
      callImp<void>(destructor->imp, object, known(Known::CxxDestruct));
  }

  if (const Isa isa = isaOf(object);
      isa.isPacked() &&
      !isa.hasAny(Isa::HasAssociations | Isa::WeaklyReferenced | Isa::HasSideCount)) [[likely]]
    return;
  if (associations->mayHold(object))
    discardAssociations(object);
  endWeakReferences(object);
  if (const Isa isa = isaOf(object); isa.isPacked() && isa.hasAny(Isa::HasSideCount))
    discardSideCount(object);
}

void sendDealloc(id object) {
  // A Foundation's -dealloc may keep the memory, as a zombie or for reuse, and never destruct it.
  if (!isaOf(object).isPacked())
    endWeakReferences(object);
  send<void>(object, Known::Dealloc);
}

void freeObject(id object) {
  const Isa isa = isaOf(object);
  if (isa.isPacked()) [[likely]] {
    if (!isa.hasAny(Isa::Synchronized) || !leaveToMonitorHolder(object)) [[likely]]
      freeBlock(object, isa.packedClass()->blockGranules());
  } else if (const Granules granules = headerOf(object).granules) [[likely]] {
    freeBlock(&headerOf(object), granules);
  } else if (const ZoneStamp *stamp = stampOf(object)) {
    void *block = blockOf(object);
    if (observer)
      observer->leavesZone(block);
    stamp->zone->deallocate(stamp->zone, block, stamp->size);
  } else {
    freeBlock(blockOf(object), 0);
  }
}

} // namespace miniobjc

using namespace miniobjc;

[[gnu::flatten]] void _objc_rootDealloc(id object) {
  if (!hasIsa(object))
    return;
  destructWhole(object);
  freeObject(object);
}

id object_dispose(id object) {
  _objc_rootDealloc(object);
  return nullptr;
}

void *objc_destructInstance(id object) {
  if (hasIsa(object))
    destructWhole(object);
  return object;
}

miniobjc_zone *miniobjc_object_zone(id object) {
  if (!isAllocated(object))
    return nullptr;
  const ZoneStamp *stamp = stampOf(object);
  return stamp ? stamp->zone : defaultHeap.zone;
}

size_t miniobjc_allocated_size(id object) {
  if (!isAllocated(object))
    return 0;
  const ZoneStamp *stamp = stampOf(object);
  const size_t blockSize = stamp ? stamp->size : defaultHeap.blockSize(blockOf(object));
  return (blockSize - (reinterpret_cast<char *>(object) - blockOf(object))) & -objectAlignment;
}
