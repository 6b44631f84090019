#include "model/cache.h"

#include "zone/heap.h"

namespace miniobjc {
namespace {

// What stands in front of a table's buckets.
struct alignas(16) Table {
  Table *retired;
  uint32_t occupied, displaced; // entries, and those of them that are not in their first bucket

  Bucket *buckets() { return reinterpret_cast<Bucket *>(this + 1); }
};

// Most metaclasses never need a second, and most classes no third.
constexpr size_t firstCapacity = 8, secondCapacity = 32;
// A table stops growing for collisions at this many buckets for each entry.
constexpr size_t sparsest = 4;

// Shared by every class that has cached nothing, and never written.
constinit Bucket noBuckets{};

Table *tableOf(Class cls) { return static_cast<Table *>(cls->record->cacheTable); }

std::span<Bucket> bucketsOf(Class cls) {
  return {cls->buckets.load(), cls->bucketMask / sizeof(Bucket) + 1};
}

void fill(Bucket &bucket, uintptr_t key, IMP imp) {
  // An absent method leaves the old IMP for a reader that has just matched the key.
  if (imp)
    bucket.imp.store(imp, std::memory_order_release);
  bucket.key.store(imp ? key : key | Bucket::absentBit, std::memory_order_release);
}

// The selector is not in the table yet.
void insert(Table &table, uint32_t mask, uintptr_t key, IMP imp) {
  Bucket *bucket = probe(table.buckets(), mask, key).bucket;
  ++table.occupied;
  table.displaced += bucket != table.buckets() + (key & mask) / sizeof(Bucket);
  fill(*bucket, key, imp);
}

Table *grow(Class cls) {
  Table *old = tableOf(cls);
  const size_t capacity = old ? std::max(bucketsOf(cls).size() * 2, secondCapacity) : firstCapacity;
  const auto mask = static_cast<uint32_t>((capacity - 1) * sizeof(Bucket));
  // Not from malloc: tables come at any time and stay, which splits up the program's free space.
  void *memory = orOutOfMemory(
      defaultHeap.allocate(sizeof(Table) + (capacity + 1) * sizeof(Bucket), objectAlignment));
  auto *table = new (memory) Table{old, 0, 0};
  Bucket *buckets = table->buckets();
  fill(buckets[capacity], Bucket::end, reinterpret_cast<IMP>(buckets));
  for (Bucket &bucket : bucketsOf(cls))
    if (const uintptr_t key = bucket.key & ~Bucket::absentBit)
      insert(*table, mask, key, Probe{&bucket, bucket.key}.imp());
  cls->buckets.store(buckets, std::memory_order_release);
  cls->bucketMask.store(mask, std::memory_order_release);
  cls->record->cacheTable = table;
  return table;
}

// Selectors are allocated in runs. Where several runs fall on the same stretch of a large table,
// they collide long before the table is full.
bool isCrowded(const Table &table, size_t capacity) {
  return table.occupied + 2 >= capacity / 4 * 3 ||
         (table.displaced > 16 + table.occupied / 4 && table.occupied * sparsest > capacity);
}

} // namespace

void startCache(Class cls) {
  cls->bucketMask.store(0, std::memory_order_relaxed);
  cls->buckets.store(&noBuckets, std::memory_order_relaxed);
}

void addToCache(Class cls, const Selector *key, IMP imp) {
  Table *table = tableOf(cls);
  if (probeCache(cls, key).isCached())
    return;
  if (!table || isCrowded(*table, bucketsOf(cls).size()))
    table = grow(cls);
  insert(*table, cls->bucketMask, reinterpret_cast<uintptr_t>(key), imp);
}

void updateIfCached(Class cls, const Selector *key, IMP imp) {
  if (const Probe found = probeCache(cls, key); found.isCached())
    fill(*found.bucket, reinterpret_cast<uintptr_t>(key), imp);
}

Vector<const Selector *> cachedSelectors(Class cls) {
  Vector<const Selector *> keys;
  for (const Bucket &bucket : bucketsOf(cls))
    if (const uintptr_t key = bucket.key & ~Bucket::absentBit)
      keys.push_back(reinterpret_cast<const Selector *>(key));
  return keys;
}

void freeCache(Class cls) {
  for (Table *table = tableOf(cls); table;)
    defaultHeap.deallocate(std::exchange(table, table->retired));
}

} // namespace miniobjc
