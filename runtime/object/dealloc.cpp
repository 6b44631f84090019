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

[[gnu::always_inline]] inline void returnMemory(id object, Isa isa, Home home) {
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

[[gnu::always_inline]] inline void runDestructors(id object, const ClassPair *part) {
  while (part) {
    Method destructor = part->destructor.load(std::memory_order_acquire);
    // First, because the destructor of a hidden class frees that class.
    part = part->baseWithStructors.load(std::memory_order_acquire);
    if (destructor)
      callImp<void>(destructor->imp, object, known(Known::CxxDestruct));
  }
}

[[gnu::always_inline]] inline bool mayBeInTables(id object, Isa isa, Home home) {
  if (home == Home::Isa) [[likely]]
    return isa.hasAny(Isa::HasAssociations | Isa::WeaklyReferenced | Isa::HasSideCount);
  return home != Home::Header || associations->mayHoldUnpacked(object) ||
         weakReferences->mayHoldUnpacked(object) || Pin::existsAnywhere();
}

[[gnu::noinline]] void leaveOtherTables(id object) {
  endWeakReferences(object);
  discardSideCount(object);
}

// A destructor or an association may release the next link of a long chain. So a death goes in
// steps that end in tail calls, and each keeps as little on the stack as it can.

[[gnu::noinline]] void leaveTablesAndFree(id object) {
  if (associations->mayHold(object))
    discardAssociations(object);
  leaveOtherTables(object);
  freeObject(object);
}

[[gnu::noinline]] void freeDestructed(id object) {
  const Isa isa = isaOf(object);
  const Home home = homeOf(object, isa);
  mayBeInTables(object, isa, home) ? leaveTablesAndFree(object) : returnMemory(object, isa, home);
}

[[gnu::noinline]] void runDestructorsAndFree(id object, const ClassPair *part) {
  runDestructors(object, part);
  freeDestructed(object);
}

[[gnu::noinline]] void runDestructorAndFree(id object, Method destructor) {
  callImp<void>(destructor->imp, object, known(Known::CxxDestruct));
  freeDestructed(object);
}

} // namespace

void destruct(id object, const ClassPair *part) {
  runDestructors(object, part);
  if (associations->mayHold(object))
    discardAssociations(object);
  leaveOtherTables(object);
}

void sendDealloc(id object) {
  // A Foundation's -dealloc may keep the memory, as a zombie or for reuse, and never destruct it.
  if (!isInIsa(object))
    endWeakReferences(object);
  send<void>(object, Known::Dealloc);
}

[[gnu::noinline]] void freeObservedBlock(void *block, Granules granules) {
  if (!observer->died(block))
    recycleOrFree(block, granules);
}

[[gnu::noinline]] void freeObject(id object) {
  const Isa isa = isaOf(object);
  returnMemory(object, isa, homeOf(object, isa));
}

} // namespace miniobjc

using namespace miniobjc;

void _objc_rootDealloc(id object) {
  if (!hasIsa(object))
    return;
  Class cls = isaOf(object).cls();
  if (!cls->has(ClassFlag::HasDestructor))
    return freeDestructed(object);
  const ClassPair &pair = pairOf(cls);
  Method own = pair.destructor.load(std::memory_order_acquire);
  if (own && !pair.baseWithStructors.load(std::memory_order_relaxed)) [[likely]]
    return runDestructorAndFree(object, own);
  runDestructorsAndFree(object, &pair);
}

id object_dispose(id object) {
  _objc_rootDealloc(object);
  return nullptr;
}

void *objc_destructInstance(id object) {
  if (Class cls = hasIsa(object) ? classOf(object) : nullptr)
    destruct(object, cls->has(ClassFlag::HasDestructor) ? &pairOf(cls) : nullptr);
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
