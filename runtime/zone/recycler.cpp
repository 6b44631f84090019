#include "zone/recycler.h"

#include "base/checkers.h"
#include "base/lifetime.h"
#include "base/memory.h"

#include <array>
#include <atomic>
#include <span>

namespace miniobjc {
namespace {

constexpr size_t binCount = Heap::smallLimit / objectAlignment + 1;
constexpr size_t bytesInABin = 4096;

constinit Bin noBins[binCount]{};

// A few exited threads leave their bins to the next ones, which may then never need mimalloc: its
// set-up costs more than the rest of a short thread's life.
constinit std::array<std::atomic<Bin *>, 4> spareBins{};

MINIOBJC_GLOBAL ThreadExitHook exitHook([](void *) {
  Bin *mine = std::exchange(bins, noBins);
  noteRelease(mine);
  for (std::atomic<Bin *> &spare : spareBins)
    if (Bin *none = nullptr; spare.compare_exchange_strong(none, mine))
      return;
  miniobjc_zone *zone = miniobjc_zone_default();
  for (Bin &bin : std::span(mine, binCount))
    while (bin.first)
      zone->deallocate(zone, std::exchange(bin.first, bin.first->next), 0);
  free(mine);
});

Bin *takeBins() {
  for (std::atomic<Bin *> &spare : spareBins)
    if (Bin *taken = spare.exchange(nullptr)) {
      noteAcquire(taken);
      return taken;
    }
  Bin *made = Allocator<Bin>().allocate(binCount);
  for (size_t granules = 0; granules < binCount; ++granules)
    made[granules] = {nullptr, granules ? bytesInABin / objectAlignment / granules : 0};
  return made;
}

} // namespace

constinit MINIOBJC_THREAD_LOCAL Bin *bins = noBins;

void startRecycling() {
  if (miniobjc_zone_default() == miniobjc_zone_system())
    return;
  bins = takeBins();
  exitHook.arm();
}

} // namespace miniobjc
