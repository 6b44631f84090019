#include "zone/heap.h"

#include "base/checkers.h"
#include "base/fatal.h"
#include "base/options.h"

#include <cstdlib>
#include <cstring>
#include <dlfcn.h>
#include <malloc.h>

namespace miniobjc {
namespace {

constexpr miniobjc_zone zoneOn(const char *name, const Heap *heap) {
  return {name,
          [](miniobjc_zone *zone, size_t size, size_t alignment) {
            return static_cast<Heap *>(zone->context)->allocate(size, alignment);
          },
          [](miniobjc_zone *zone, void *block, size_t) {
            static_cast<Heap *>(zone->context)->deallocate(block);
          },
          const_cast<Heap *>(heap)};
}

void *allocateFromSystem(size_t size, size_t alignment) {
  if (alignment <= objectAlignment)
    return calloc(1, size);
  void *block = nullptr;
  return posix_memalign(&block, alignment, size) == 0 ? memset(block, 0, size) : nullptr;
}

constinit miniobjc_zone systemZone = zoneOn("system", &systemHeap), mimallocZone{};

#ifdef MINIOBJC_MIMALLOC_LIBRARY
constexpr auto zoneNames = {"mimalloc", "system"};
#else
constexpr auto zoneNames = {"system"};
#endif

} // namespace

constinit const Heap systemHeap{
    .allocateSmall = [](size_t size) { return calloc(1, size); },
    .allocate = allocateFromSystem,
    .deallocateSmall = free,
    .deallocate = free,
    .blockSize = [](const void *block) { return malloc_usable_size(const_cast<void *>(block)); },
    .takes = [](const void *) { return true; }};

constinit Heap defaultHeap{};

void chooseDefaultHeap() {
  const auto chosen = chooseOption("OBJC_ZONE", zoneNames);
  // It fails to open where the program has used up the room for thread-local variables.
  const Heap *fast = startMimallocHeap();
  if (const char *reason = dlerror(); fast)
    mimallocZone = zoneOn("mimalloc", fast);
  else if (chosen == "mimalloc")
    fatal("cannot open mimalloc: %s", reason);

  const bool system = !fast || (chosen ? *chosen == "system" : memoryCheckerPresent());
  defaultHeap = !system                                ? *fast
                : !chosen && addressSanitizerPresent() ? heapWithMargins
                                                       : systemHeap;
  defaultHeap.zone = system ? &systemZone : &mimallocZone;
}

} // namespace miniobjc

using namespace miniobjc;

miniobjc_zone *miniobjc_zone_default() { return defaultHeap.zone; }
miniobjc_zone *miniobjc_zone_system() { return &systemZone; }
miniobjc_zone *miniobjc_zone_mimalloc() { return mimallocZone.name ? &mimallocZone : nullptr; }
