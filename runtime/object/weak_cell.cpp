#include "object/weak_cell.h"

#include "base/lock.h"

#include <objc/objc-arc.h>

namespace miniobjc {

constinit std::atomic<bool> weakReferencesMayMove = false;

namespace {

constexpr unsigned addressBits = 48;
constexpr uintptr_t oneUse = uintptr_t{1} << addressBits, topBit = uintptr_t{1} << 63;

struct Cell {
  id reference;
  Cell *nextUnused;
  const void *firstLocation; // which chose the stripe that the cell belongs to
  id handle;                 // the newest, which counts the uses of the cell in its high bits
};

struct Cells {
  Cell *unused = nullptr;
  Vector<Owned<std::array<Cell, 32>>> blocks;
};
MINIOBJC_GLOBAL Immortal<Striped<Cells, Rank::Leaf>> cells;

Cell &cellOf(id handle) {
  return *reinterpret_cast<Cell *>(reinterpret_cast<uintptr_t>(handle) % oneUse);
}

id nextHandle(const void *previous) {
  return reinterpret_cast<id>((reinterpret_cast<uintptr_t>(previous) + oneUse) | topBit);
}

} // namespace

id takeCell(const void *location) {
  auto &stripe = (*cells)[location];
  const Guard guard(stripe.lock);
  if (!stripe.unused)
    for (Cell &cell : *stripe.blocks.emplace_back(make<std::array<Cell, 32>>()))
      cell = {nullptr, std::exchange(stripe.unused, &cell), location, nextHandle(&cell)};
  return std::exchange(stripe.unused, stripe.unused->nextUnused)->handle;
}

void discardCell(id handle) {
  if (isStale(handle))
    return;
  Cell &cell = cellOf(handle);
  std::atomic_ref(cell.handle).store(nextHandle(handle), std::memory_order_release);
  objc_destroyWeak(&cell.reference);
  auto &stripe = (*cells)[cell.firstLocation];
  const Guard guard(stripe.lock);
  cell.nextUnused = std::exchange(stripe.unused, &cell);
}

id *referenceInCell(id handle) { return &cellOf(handle).reference; }

bool isStale(id handle) {
  return std::atomic_ref(cellOf(handle).handle).load(std::memory_order_acquire) != handle;
}

} // namespace miniobjc
