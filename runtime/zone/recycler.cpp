#include "zone/recycler.h"

#include "base/checkers.h"
#include "base/lifetime.h"
#include "base/memory.h"
#include "zone/mimalloc.h"

#include <array>
#include <atomic>
#include <span>

namespace miniobjc {
namespace {

constexpr size_t binCount = Heap::smallLimit / objectAlignment + 1;
constinit Bin noBins[binCount]{};

} // namespace

constinit MINIOBJC_THREAD_LOCAL Bin *bins = noBins;

#ifdef MINIOBJC_MIMALLOC_LIBRARY
namespace {

constexpr size_t bytesInABin = 4096, largestZeroedInline = 256;

// What `bins` points to, from a thread's first use of the zone until it exits.
struct Recycler {
  Bin bySize[binCount]{};
  // New blocks that are large enough for memset to zero them faster than takeRecycled does.
  Bin::Block *unused[binCount]{};
  bool recycles = false;
  Tenant tenant;
  // Small blocks on their way back to mimalloc.
  size_t leavingCount = 0;
  std::array<void *, 64> leaving{};

  void flush() { tenant.free({leaving.data(), std::exchange(leavingCount, 0)}, Heap::smallLimit); }
};

constinit Bin binsAfterExit[binCount]{};

// A few exited threads leave their blocks to the next ones, which may then never need an allocator:
// its set-up costs more than the rest of a short thread's life.
constinit std::array<std::atomic<Recycler *>, 4> spares{};

void freeList(Bin::Block *&first) {
  while (first)
    mimallocHeap.deallocate(std::exchange(first, first->next));
}

void endRecycler(void *) {
  auto *mine = reinterpret_cast<Recycler *>(std::exchange(bins, binsAfterExit));
  if (mine->leavingCount)
    mine->flush();
  for (Bin::Block *&first : mine->unused)
    freeList(first);
  mine->tenant.moveOut();
  noteRelease(mine);
  for (std::atomic<Recycler *> &spare : spares)
    if (Recycler *none = nullptr; mine->recycles && spare.compare_exchange_strong(none, mine))
      return;
  for (Bin &bin : mine->bySize)
    freeList(bin.first);
  free(mine);
}
// Its key is older than mimalloc's, so it runs first.
MINIOBJC_GLOBAL ThreadExitHook recyclerExitHook(endRecycler);

void install(Recycler *recycler) {
  bins = recycler->bySize;
  recyclerExitHook.arm();
}

// Null once the thread is exiting, or if memory has run out.
Recycler *ownRecycler() {
  if (bins == noBins) [[unlikely]] {
    void *memory = malloc(sizeof(Recycler));
    if (!memory)
      return nullptr;
    install(new (memory) Recycler);
  }
  return bins == binsAfterExit ? nullptr : reinterpret_cast<Recycler *>(bins);
}

void *allocateAny(size_t size, size_t alignment) {
  Recycler *mine = ownRecycler();
  void *block = mine ? mine->tenant.allocate(size, alignment) : nullptr;
  return block ? block : systemHeap.allocate(size, alignment);
}

void *allocateSmall(size_t size) {
  const Granules granules = granulesOf(size, objectAlignment);
  if (void *block = takeRecycled(granules))
    return block;
  Recycler *mine = ownRecycler();
  Bin &bin = bins[granules];
  if (!mine || !bin.room)
    return allocateAny(size, objectAlignment);
  Bin::Block *&first = size <= largestZeroedInline ? bin.first : mine->unused[granules];
  const size_t added = first ? 0 : mine->tenant.allocateList(first, bin.room, size);
  if (!first)
    return allocateAny(size, objectAlignment);
  if (size <= largestZeroedInline)
    bin.room -= added - 1;
  return memset(std::exchange(first, first->next), 0, size);
}

void deallocateAny(void *block) {
  if (!isFromMimalloc(block))
    return free(block);
  Tenant visitor;
  Recycler *mine = ownRecycler();
  (mine ? mine->tenant : visitor).free({&block, 1}, SIZE_MAX);
}

void deallocateSmall(void *block) {
  Recycler *mine = ownRecycler();
  if (!mine) [[unlikely]]
    return deallocateAny(block);
  const size_t count = mine->leavingCount;
  if (!(count && areNeighbours(block, mine->leaving[count - 1])) && !isFromMimalloc(block))
    return free(block);
  mine->leaving[count] = block;
  if ((mine->leavingCount = count + 1) == mine->leaving.size())
    mine->flush();
}

size_t sizeOfBlock(const void *block) {
  return isFromMimalloc(block) ? mimallocBlockSize(block) : systemHeap.blockSize(block);
}

} // namespace

constinit const Heap mimallocHeap{.allocateSmall = allocateSmall,
                                  .allocate = allocateAny,
                                  .deallocateSmall = deallocateSmall,
                                  .deallocate = deallocateAny,
                                  .blockSize = sizeOfBlock,
                                  .takes = [](const void *) { return true; }};

const Heap *startMimallocHeap() {
  if (!openMimalloc())
    return nullptr;
  orOutOfMemory(ownRecycler())->tenant.moveIn();
  return &mimallocHeap;
}

void startRecycling() {
  if (defaultHeap.allocate != allocateAny)
    return;
  for (std::atomic<Recycler *> &spare : spares)
    if (Recycler *taken = bins == noBins ? spare.exchange(nullptr) : nullptr) {
      noteAcquire(taken);
      install(taken);
    }
  if (Recycler *mine = ownRecycler(); mine && !std::exchange(mine->recycles, true))
    for (size_t granules = 1; granules < binCount; ++granules)
      bins[granules].room = bytesInABin / objectAlignment / granules;
}
#else
const Heap *startMimallocHeap() { return nullptr; }
void startRecycling() {}
#endif

} // namespace miniobjc
