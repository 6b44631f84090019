// The general-purpose allocators behind the built-in zones, and the choice of the default one.
#pragma once

#include <miniobjc/zone.h>

namespace miniobjc {

constexpr size_t objectAlignment = 16;

// A built-in zone. Objects of the default zone skip its table and call these directly.
struct Heap {
  // The largest size that allocateSmall takes: mimalloc's MI_SMALL_SIZE_MAX.
  static constexpr size_t smallLimit = 1024;

  // Sizes are multiples of objectAlignment. Memory comes back zeroed, or is null.
  void *(*allocateSmall)(size_t size);
  void *(*allocate)(size_t size, size_t alignment);
  void (*deallocateSmall)(void *block);
  void (*deallocate)(void *block);
  size_t (*blockSize)(const void *block);
  // For the start of a block that is from this heap or from malloc, whether deallocate takes it.
  bool (*takes)(const void *block);
  miniobjc_zone *zone = nullptr; // set in defaultHeap
};

// Fixed at start-up, so an object with no header needs no record of where it came from.
[[gnu::visibility("hidden")]] extern Heap defaultHeap;

void chooseDefaultHeap();

// The first is malloc. The second gives blocks of both: see mimalloc.h.
extern const Heap systemHeap, mimallocHeap;
// Null in a build without mimalloc, or if it cannot be opened.
const Heap *startMimallocHeap();

// AddressSanitizer reuses the first word of a freed block, where the tools look for a dead object's
// class. So this heap, on malloc, leaves a margin in front of each block.
extern const Heap heapWithMargins;
inline bool defaultHeapHasMargins() { return defaultHeap.allocate == heapWithMargins.allocate; }

} // namespace miniobjc
