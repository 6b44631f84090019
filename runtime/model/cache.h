// The method cache: for each class, an open-addressed table from selector keys to IMPs.
//
// Anyone may read it, with no lock and no barrier; objc_msgSend does. Only a holder of classesLock
// writes. Linux cannot tell us whether a thread is in the middle of a read, so these rules make
// every read safe at any moment:
//
// - A bucket belongs to one selector for ever. Its IMP is stored before its key, and a reader loads
//   the IMP after the key, so no reader pairs one selector's key with another's IMP.
// - A change of method overwrites the IMP in place. A selector that the class does not implement
//   has the low bit of its key set, which a send passes over and class_respondsToSelector reads.
// - Tables only grow, and a retired one is kept until its class is disposed of. Together they are
//   smaller than the live one.
// - The mask is written after the buckets and read before them. A reader may pair an old mask with
//   new buckets: it stays in bounds and at worst misses.
// - A bucket is always empty, so a probe ends. The one after the last leads back to the first.
#pragma once

#include "model/class.h"

namespace miniobjc {

struct Bucket {
  static constexpr uintptr_t empty = 0, absentBit = 1, end = 1;

  std::atomic<uintptr_t> key;
  std::atomic<IMP> imp; // in the end bucket, the address of the first
};

// Where a probe stopped, and the key it saw there.
struct Probe {
  Bucket *bucket;
  uintptr_t key;

  bool isCached() const { return key != Bucket::empty; }
  bool isImplemented() const { return isCached() && !(key & Bucket::absentBit); }
  IMP imp() const {
    return isImplemented() ? bucket->imp.load(std::memory_order_acquire) : nullptr;
  }
};

inline Probe probe(Bucket *buckets, uint32_t mask, uintptr_t wanted) {
  // The mask is in bytes, which saves objc_msgSend a shift.
  auto *bucket = reinterpret_cast<Bucket *>(reinterpret_cast<char *>(buckets) + (wanted & mask));
  for (;;) {
    const uintptr_t key = bucket->key.load(std::memory_order_acquire);
    if (key == wanted) [[likely]]
      return {bucket, key};
    if (key == Bucket::empty || key == (wanted | Bucket::absentBit))
      return {bucket, key};
    bucket = key == Bucket::end ? buckets : bucket + 1;
  }
}

inline Probe probeCache(Class cls, const Selector *key) {
  const uint32_t mask = cls->bucketMask.load(std::memory_order_acquire);
  return probe(cls->buckets.load(std::memory_order_acquire), mask,
               reinterpret_cast<uintptr_t>(key));
}

// These need classesLock. A null IMP records that the class has no such method.
void startCache(Class cls);
void addToCache(Class cls, const Selector *key, IMP imp);
void updateIfCached(Class cls, const Selector *key, IMP imp);
Vector<const Selector *> cachedSelectors(Class cls);
void freeCache(Class cls);

} // namespace miniobjc
