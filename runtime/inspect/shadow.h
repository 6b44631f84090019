// A word for each block that holds an observed object, found from the block's address with no lock
// and no hashing. Keeping it apart leaves objects exactly as they are with the tools off.
#pragma once

#include "base/memory.h"
#include "zone/heap.h"

#include <atomic>
#include <bit>
#include <sys/mman.h>

namespace miniobjc {

// All zero for a block that the tools know nothing of.
struct Birth {
  uint32_t origin : 25;     // the census's index; 0 if it has not counted the object
  uint32_t dead : 1;        // the object is a zombie
  uint32_t headerOrder : 6; // the bit width of its distance from the block, a power of two or 0
  uint32_t granules;        // its size, in units of objectAlignment

  // A larger object counts as this.
  static constexpr size_t largest = UINT32_MAX * objectAlignment;

  static Birth of(uint32_t origin, size_t distance, size_t size) {
    return {origin, false, static_cast<uint32_t>(std::bit_width(distance)),
            static_cast<uint32_t>(size / objectAlignment)};
  }

  size_t size() const { return granules * objectAlignment; }
  id objectIn(void *block) const {
    return reinterpret_cast<id>(static_cast<char *>(block) + (size_t{1} << headerOrder >> 1));
  }
};

class Shadow {
public:
  void start() { regions_ = reserve<Region>(size_t{1} << (addressBits - regionBits)); }

  // Null if no block in that part of memory has had a word yet.
  Birth *find(const void *block) const {
    Birth *words = regionOf(block).load(std::memory_order_acquire);
    return words ? words + reinterpret_cast<uintptr_t>(block) / objectAlignment % regionWords
                 : nullptr;
  }

  Birth &operator[](const void *block) {
    if (!find(block)) {
      Birth *made = reserve<Birth>(regionWords), *none = nullptr;
      if (!regionOf(block).compare_exchange_strong(none, made))
        munmap(made, regionWords * sizeof(Birth));
    }
    return *find(block);
  }

private:
  using Region = std::atomic<Birth *>;
  static constexpr unsigned addressBits = 48, regionBits = 26;
  static constexpr size_t regionWords = (size_t{1} << regionBits) / objectAlignment;

  // Only the pages that are written take memory.
  template <class Item> static Item *reserve(size_t count) {
    void *memory = mmap(nullptr, count * sizeof(Item), PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return static_cast<Item *>(orOutOfMemory(memory == MAP_FAILED ? nullptr : memory));
  }

  Region &regionOf(const void *block) const {
    return regions_[reinterpret_cast<uintptr_t>(block) % (size_t{1} << addressBits) >> regionBits];
  }

  Region *regions_ = nullptr;
};

} // namespace miniobjc
