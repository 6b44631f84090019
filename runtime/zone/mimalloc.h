// The use of mimalloc, which gives each thread a heap of its own.
//
// A heap costs 32 MB of addresses or most of a megabyte of memory, however little it holds. And in
// mimalloc 2, a block that another thread frees is "stranded": it is of no use to anyone until the
// heap's thread allocates again. So a thread gets its blocks from malloc until it has earned a
// heap, and again while much memory is stranded in the heaps of others.
//
// mimalloc has no fork handlers, so each call that changes it is made under a Lock, which fork()
// waits for. Blocks come and go in batches, to share the cost of that.
#pragma once

#include "base/lock.h"
#include "zone/recycler.h"

#include <span>

namespace miniobjc {

// False if the library cannot be opened; dlerror() then says why.
bool openMimalloc();

// For a block that is from mimalloc or from malloc. Neighbours are from the same.
bool isFromMimalloc(const void *block);
inline bool areNeighbours(const void *one, const void *other) {
  return (reinterpret_cast<uintptr_t>(one) ^ reinterpret_cast<uintptr_t>(other)) >> 16 == 0;
}

size_t mimallocBlockSize(const void *block);

// One thread's dealings with mimalloc.
class Tenant {
public:
  // Takes a heap without having earned it.
  void moveIn() { review(); }
  void moveOut();

  // These give nothing if the thread is to use malloc for now.
  void *allocate(size_t size, size_t alignment);
  // Up to `count` blocks, not zeroed. Returns how many.
  size_t allocateList(Bin::Block *&first, size_t count, size_t size);

  // No block is larger than `largest`.
  void free(std::span<void *const> blocks, size_t largest);

  struct Lodging;

private:
  // A thread earns a heap by allocating this much, and its case is reviewed at the same intervals.
  static constexpr size_t period = 256 << 10;

  void spend(size_t bytes);
  void review();
  bool isRecognised(void *block);

  Lodging *lodging_ = nullptr;
  size_t spent_ = 0;
  bool usesHeap_ = false;
};

} // namespace miniobjc
