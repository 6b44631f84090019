// Weak references that may be moved with memcpy or realloc, as a Foundation written for libobjc2
// does. The runtime never writes to such a location unasked: it holds a handle to a cell, and the
// cell holds an ordinary weak reference.
#pragma once

#include "isa/isa.h"

namespace miniobjc {

// From the moment this is set, weak references to objects that can die are made with cells.
[[gnu::visibility("hidden")]] extern std::atomic<bool> weakReferencesMayMove;

// A handle has its top bit set and no tag, so it is neither an address nor a tagged pointer.
inline bool isCellHandle(id value) {
  return reinterpret_cast<intptr_t>(value) < 0 && !tagOf(value);
}

// The handle of a cell that holds nil.
id takeCell(const void *location);
// Ends the cell's reference, and makes every copy of the handle stale.
void discardCell(id handle);

// Cells are reused but never freed, so it is safe to read through a handle first and ask whether it
// is stale afterwards.
id *referenceInCell(id handle);
bool isStale(id handle);

} // namespace miniobjc
