#include "object/dealloc.h"

#include "model/images.h"
#include "object/associations.h"
#include "object/counting.h"
#include "object/monitor.h"
#include "object/weak.h"

namespace miniobjc {
namespace {

bool isAllocated(id object) {
  const Home home = homeOf(object);
  return home == Home::Isa || home == Home::Header;
}

[[gnu::noinline]] void freeIrregularBlock(id object) {
  void *block = blockOf(object);
  const ZoneStamp *stamp = stampOf(object);
  if (stamp && observer)
    observer->leavesZone(block);
  const bool kept = !stamp && observer && observer->died(block);
  markHeader(object, kept);
  if (stamp)
    stamp->zone->deallocate(stamp->zone, block, stamp->size);
  else if (!kept)
    defaultHeap.deallocate(block);
}

// The program's memory is from malloc, unless it has built this object in the block of an earlier
// one, or in a static buffer.
[[gnu::noinline]] void freePlacedObject(id object) {
  if (homeOf(object) == Home::Table && !imageOf(object))
    defaultHeap.takes(object) ? freeBlock(object, 0) : free(object);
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
      homeOf(object, isa) == Home::Isa &&
      !isa.hasAny(Isa::HasAssociations | Isa::WeaklyReferenced | Isa::HasSideCount)) [[likely]]
    return;
  if (associations->mayHold(object))
    discardAssociations(object);
  endWeakReferences(object);
  discardSideCount(object);
}

void sendDealloc(id object) {
  // A Foundation's -dealloc may keep the memory, as a zombie or for reuse, and never destruct it.
  if (homeOf(object) != Home::Isa)
    endWeakReferences(object);
  send<void>(object, Known::Dealloc);
}

[[gnu::noinline]] void freeObservedBlock(void *block, Granules granules) {
  if (!observer->died(block))
    recycleOrFree(block, granules);
}

void freeObject(id object) {
  const Isa isa = isaOf(object);
  const Home home = homeOf(object, isa);
  if (home == Home::Isa) [[likely]] {
    if (!isa.hasAny(Isa::Synchronized) || !leaveToMonitorHolder(object)) [[likely]]
      freeBlock(object, isa.packedClass()->blockGranules());
  } else if (home != Home::Header) [[unlikely]] {
    freePlacedObject(object);
  } else if (Header &header = headerOf(object); header.granules && !observer) [[likely]] {
    markHeader(object, false);
    recycleOrFree(&header, header.granules);
  } else {
    freeIrregularBlock(object);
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
