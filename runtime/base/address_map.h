// An entry for each `granule` bytes of the address space, found with no lock and no hashing.
// Entries start as zero, and only the pages of those that are written take memory.
#pragma once

#include "base/memory.h"

#include <array>
#include <atomic>
#include <sys/mman.h>

namespace miniobjc {

template <class Item> Item *reserveZeroed(size_t count) {
  void *memory = mmap(nullptr, count * sizeof(Item), PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  orOutOfMemory(memory == MAP_FAILED ? nullptr : memory);
  madvise(memory, count * sizeof(Item), MADV_NOHUGEPAGE);
  return static_cast<Item *>(memory);
}

template <class Entry, size_t granule, unsigned regionBits> class AddressMap {
public:
  // Null if no entry in that region has been written yet.
  [[gnu::always_inline]] Entry *find(const void *address) {
    Entry *entries = regionOf(address).load(std::memory_order_acquire);
    if (!entries) [[unlikely]]
      return nullptr;
    return entries + reinterpret_cast<uintptr_t>(address) / granule % entriesInRegion;
  }

  Entry &operator[](const void *address) {
    Entry *entry = find(address);
    return entry ? *entry : addRegion(address);
  }

private:
  static constexpr size_t regionCount = size_t{1} << (48 - regionBits);
  static constexpr size_t entriesInRegion = (size_t{1} << regionBits) / granule;

  // The bits above an address's 48 may hold a tag.
  std::atomic<Entry *> &regionOf(const void *address) {
    return regions_[(reinterpret_cast<uintptr_t>(address) >> regionBits) % regionCount];
  }

  [[gnu::noinline]] Entry &addRegion(const void *address) {
    Entry *made = reserveZeroed<Entry>(entriesInRegion), *none = nullptr;
    if (!regionOf(address).compare_exchange_strong(none, made))
      munmap(made, entriesInRegion * sizeof(Entry));
    return *find(address);
  }

  std::array<std::atomic<Entry *>, regionCount> regions_{};
};

} // namespace miniobjc
