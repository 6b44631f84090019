#include "inspect/checkers.h"

#include "base/options.h"
#include "zone/heap.h"

#if __has_include(<valgrind/memcheck.h>)
#include <valgrind/memcheck.h>
#endif

extern "C" [[gnu::weak, gnu::visibility("default")]] void __asan_load8(const void *address);

namespace miniobjc {
namespace {

constinit Heap plainHeap{};

// The margin's last word holds its size.
size_t &marginOf(const void *block) { return static_cast<size_t *>(const_cast<void *>(block))[-1]; }
char *startOf(const void *block) {
  return static_cast<char *>(const_cast<void *>(block)) - marginOf(block);
}

void *allocate(size_t size, size_t alignment) {
  auto *start = static_cast<char *>(plainHeap.allocate(alignment + size, alignment));
  if (!start)
    return nullptr;
  marginOf(start + alignment) = alignment;
  return start + alignment;
}

} // namespace

bool adaptHeapToSanitizer() {
  if (!__asan_load8 || textOption("OBJC_ZONE"))
    return false;
  plainHeap = defaultHeap;
  defaultHeap.allocateSmall = [](size_t size) { return allocate(size, objectAlignment); };
  defaultHeap.allocate = allocate;
  defaultHeap.deallocate = [](void *block) { plainHeap.deallocate(startOf(block)); };
  defaultHeap.blockSize = [](const void *block) {
    return plainHeap.blockSize(startOf(block)) - marginOf(block);
  };
  return true;
}

void checkWithSanitizer(const void *address) {
  if (__asan_load8)
    __asan_load8(address);
}

#ifdef VALGRIND_MALLOCLIKE_BLOCK
// Valgrind's other tools leave this request unanswered.
bool memcheckPresent() { return VALGRIND_MAKE_MEM_DEFINED(&plainHeap, sizeof plainHeap) != 0; }
void tellMemcheckOfBirth(const void *object, size_t size) {
  VALGRIND_MALLOCLIKE_BLOCK(object, size, 0, true);
}
void tellMemcheckOfDeath(const void *object) { VALGRIND_FREELIKE_BLOCK(object, 0); }
#else
bool memcheckPresent() { return false; }
void tellMemcheckOfBirth(const void *, size_t) {}
void tellMemcheckOfDeath(const void *) {}
#endif

} // namespace miniobjc
