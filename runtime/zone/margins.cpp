// The heap for AddressSanitizer: see heap.h.
#include "zone/heap.h"

#include <cstdlib>
#include <malloc.h>

extern "C" [[gnu::weak, gnu::visibility("default")]] int
__sanitizer_get_ownership(const volatile void *block);

namespace miniobjc {
namespace {

// The margin's last word holds its size.
size_t &marginOf(const void *block) { return static_cast<size_t *>(const_cast<void *>(block))[-1]; }
char *startOf(const void *block) {
  return static_cast<char *>(const_cast<void *>(block)) - marginOf(block);
}

void *allocateWithMargin(size_t size, size_t alignment) {
  miniobjc_zone *system = miniobjc_zone_system();
  auto *start = static_cast<char *>(system->allocate(system, alignment + size, alignment));
  if (!start)
    return nullptr;
  marginOf(start + alignment) = alignment;
  return start + alignment;
}

void freeWithMargin(void *block) { free(startOf(block)); }

} // namespace

constinit const Heap heapWithMargins{
    [](size_t size) { return allocateWithMargin(size, objectAlignment); },
    allocateWithMargin,
    freeWithMargin,
    freeWithMargin,
    [](const void *block) { return malloc_usable_size(startOf(block)) - marginOf(block); },
    [](const void *block) { return !__sanitizer_get_ownership(block); }};

} // namespace miniobjc
