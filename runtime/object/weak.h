// Zeroing weak references.
#pragma once

#include "object/pin.h"
#include "object/side_table.h"
#include "object/weak_locations.h"

namespace miniobjc {

// For each object, the locations that refer to it. A location that holds an object changes only
// under the lock of that object's stripe.
using WeakTable = SideTable<WeakLocations, Rank::WeakReferences, Isa::WeaklyReferenced>;
[[gnu::visibility("hidden")]] extern Immortal<WeakTable> weakReferences;

// Stores nil in every weak reference to the object.
void clearWeakReferences(id object);

// The same for a dying object that may have none. A raw object keeps no mark of having had one, yet
// a load from a reference that has since been overwritten may still have it pinned.
inline void endWeakReferences(id object) {
  if (weakReferences->mayHold(object) || (Pin::existsAnywhere() && !isInIsa(object)))
    clearWeakReferences(object);
}

// Makes a new weak reference to an object that has admitted one, and never in a cell.
void linkWeakReference(id *location, id object);

} // namespace miniobjc
