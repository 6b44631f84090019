#include "zone/heap.h"

#include "base/checkers.h"
#include "base/options.h"

#include <cstdlib>
#include <cstring>
#include <malloc.h>

#ifdef MINIOBJC_HAS_MIMALLOC
#include <mimalloc.h>
#endif

namespace miniobjc {
namespace {

constexpr miniobjc_zone zoneOn(const char *name, Heap *heap) {
  return {name,
          [](miniobjc_zone *zone, size_t size, size_t alignment) {
            return static_cast<Heap *>(zone->context)->allocate(size, alignment);
          },
          [](miniobjc_zone *zone, void *block, size_t) {
            static_cast<Heap *>(zone->context)->deallocate(block);
          },
          heap};
}

void *allocateFromSystem(size_t size, size_t alignment) {
  if (alignment <= objectAlignment)
    return calloc(1, size);
  void *block = nullptr;
  return posix_memalign(&block, alignment, size) == 0 ? memset(block, 0, size) : nullptr;
}

extern miniobjc_zone systemZone;
constinit Heap systemHeap{
    [](size_t size) { return calloc(1, size); },
    allocateFromSystem,
    free,
    [](const void *block) { return malloc_usable_size(const_cast<void *>(block)); },
    [](const void *) { return true; },
    &systemZone};
constinit miniobjc_zone systemZone = zoneOn("system", &systemHeap);

#ifdef MINIOBJC_HAS_MIMALLOC
static_assert(Heap::smallLimit <= MI_SMALL_SIZE_MAX);

// A block whose size is a multiple of 16 is aligned to 16 without asking.
void *allocateFromMimalloc(size_t size, size_t alignment) {
  return alignment <= objectAlignment ? mi_zalloc(size) : mi_zalloc_aligned(size, alignment);
}

extern miniobjc_zone mimallocZone;
constinit Heap mimallocHeap{mi_zalloc_small, allocateFromMimalloc, mi_free,
                            mi_usable_size,  mi_is_in_heap_region, &mimallocZone};
constinit miniobjc_zone mimallocZone = zoneOn("mimalloc", &mimallocHeap);
constexpr Heap *fastHeap = &mimallocHeap;
constexpr auto zoneNames = {"mimalloc", "system"};
#else
constexpr Heap *fastHeap = &systemHeap;
constexpr auto zoneNames = {"system"};
#endif

} // namespace

constinit Heap defaultHeap{};

void chooseDefaultHeap() {
  const auto chosen = chooseOption("OBJC_ZONE", zoneNames);
  const bool system = chosen ? *chosen == "system" : memoryCheckerPresent();
  defaultHeap = system ? systemHeap : *fastHeap;
  if (!chosen && addressSanitizerPresent()) {
    defaultHeap = heapWithMargins;
    defaultHeap.zone = &systemZone;
  }
}

} // namespace miniobjc

using namespace miniobjc;

miniobjc_zone *miniobjc_zone_default() { return defaultHeap.zone; }
miniobjc_zone *miniobjc_zone_system() { return &systemZone; }
miniobjc_zone *miniobjc_zone_mimalloc() {
  return fastHeap == &systemHeap ? nullptr : fastHeap->zone;
}
