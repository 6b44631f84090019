// Each thread keeps a few small blocks of the default heap that it has freed, by size, for its next
// objects. The runtime knows an object's size, which mimalloc has to look up; and a round trip
// through mimalloc also takes two calls and a memset, and retires the page if that is left empty.
#pragma once

#include "base/thread.h"
#include "zone/heap.h"

#include <cstdint>
#include <new>

namespace miniobjc {

// A size in units of objectAlignment, up to Heap::smallLimit. 0 stands for any other block.
using Granules = uint8_t;

constexpr Granules granulesOf(size_t size, size_t alignment) {
  return size <= Heap::smallLimit && alignment <= objectAlignment ? size / objectAlignment : 0;
}

struct Bin {
  struct Block {
    Block *next;
  } *first;
  size_t room;
};
// One for each size. They are all empty, with no room, on a thread that does not recycle.
[[gnu::visibility("hidden")]] extern constinit MINIOBJC_THREAD_LOCAL Bin *bins;

// Lasts until the thread exits. It does nothing on the system zone, where checkers must see each
// block come and go.
void startRecycling();

// A zeroed block, or null.
[[gnu::always_inline]] inline void *takeRecycled(Granules granules) {
  Bin &bin = bins[granules];
  Bin::Block *block = bin.first;
  if (!block) [[unlikely]]
    return nullptr;
  bin = {block->next, bin.room + 1};
  // Volatile, or the compiler would make a call to memset of it.
  using Granule [[gnu::vector_size(objectAlignment), gnu::may_alias]] = uint64_t;
  auto *memory = reinterpret_cast<volatile Granule *>(block);
  memory[0] = Granule{};
  for (size_t end = granules; end > 1; end -= 2) {
    memory[end - 1] = Granule{};
    memory[end - 2] = Granule{};
  }
  return block;
}

[[gnu::always_inline]] inline void recycleOrFree(void *block, Granules granules) {
  Bin &bin = bins[granules];
  if (!bin.room) [[unlikely]]
    return granules ? defaultHeap.deallocateSmall(block) : defaultHeap.deallocate(block);
  bin = {new (block) Bin::Block{bin.first}, bin.room - 1};
}

} // namespace miniobjc
