#include "abi/gnustep/weak_cells.h"

#include "base/address_map.h"
#include "object/weak.h"

#include <objc/objc-arc.h>

#include <span>

namespace miniobjc::gnustep {
namespace {

// A handle is a cell's address, with a count of the cell's uses in the bits above it.
constexpr uintptr_t oneUse = uintptr_t{1} << 48;

// Cells are reused but never freed, so it is safe to read through a handle first and ask whether it
// is stale afterwards.
struct Cell {
  id reference;
  Cell *nextUnused;
  const void *firstLocation; // which chose the stripe that the cell belongs to
  id handle;                 // the newest
};

struct Cells {
  Cell *unused = nullptr;
  std::span<Cell> fresh;
};
MINIOBJC_GLOBAL Immortal<Striped<Cells, Rank::Leaf>> cells;

Cell &cellOf(id handle) {
  return *reinterpret_cast<Cell *>(reinterpret_cast<uintptr_t>(handle) % oneUse);
}

id nextHandle(const void *previous) {
  return reinterpret_cast<id>((reinterpret_cast<uintptr_t>(previous) + oneUse) |
                              WeakCells::handleBit);
}

id read(id &word) { return std::atomic_ref(word).load(std::memory_order_acquire); }

Cell &takeCell(const void *location) {
  auto &stripe = (*cells)[location];
  const Guard guard(stripe.lock);
  if (stripe.unused)
    return *std::exchange(stripe.unused, stripe.unused->nextUnused);
  // Not from malloc, whose addresses may have a tag where a handle counts.
  if (constexpr size_t count = 2048; stripe.fresh.empty())
    stripe.fresh = {reserveZeroed<Cell>(count), count};
  Cell &cell = std::exchange(stripe.fresh, stripe.fresh.subspan(1)).front();
  return cell = {nullptr, nullptr, location, nextHandle(&cell)};
}

id makeHandle(id *location, id object) {
  Cell &cell = takeCell(location);
  linkWeakReference(&cell.reference, object);
  return cell.handle;
}

id load(id handle, bool &gone) {
  Cell &cell = cellOf(handle);
  id object = objc_loadWeakRetained(&cell.reference);
  const bool stale = read(cell.handle) != handle;
  if (stale) [[unlikely]]
    objc_release(std::exchange(object, nullptr));
  gone = stale || (!object && !read(cell.reference)); // A live object may refuse one load.
  return object;
}

// Makes every copy of the handle stale.
void discard(id handle) {
  Cell &cell = cellOf(handle);
  if (read(cell.handle) != handle)
    return;
  std::atomic_ref(cell.handle).store(nextHandle(handle), std::memory_order_release);
  objc_destroyWeak(&cell.reference);
  auto &stripe = (*cells)[cell.firstLocation];
  const Guard guard(stripe.lock);
  cell.nextUnused = std::exchange(stripe.unused, &cell);
}

} // namespace

constinit const WeakCells weakCells{makeHandle, load, discard};

} // namespace miniobjc::gnustep
