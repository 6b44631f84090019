// How an object is born. alloc.cpp has the path from top to bottom.
#pragma once

#include "isa/header.h"
#include "model/class.h"

#include <miniobjc/zone.h>

namespace miniobjc {

// What stands at the start of a block from an explicit zone, ahead of the header.
struct ZoneStamp {
  miniobjc_zone *zone;
  size_t size;
};

inline size_t headerDistanceOf(id object) {
  return isaOf(object).isPacked() ? 0 : headerOf(object).distance;
}

inline char *blockOf(id object) {
  return reinterpret_cast<char *>(object) - headerDistanceOf(object);
}

inline const ZoneStamp *stampOf(id object) {
  const bool stamped = !isaOf(object).isPacked() && headerOf(object).fromExplicitZone;
  return stamped ? reinterpret_cast<ZoneStamp *>(blockOf(object)) : nullptr;
}

// An instance with no constructor run, since a copy would overwrite what that built; or null.
id allocateForCopy(Class cls, size_t extraBytes, miniobjc_zone *zone);

// A zeroed object from the default zone with a raw isa and no constructor run, or null. `size` is a
// multiple of 16.
id allocateWithHeader(Class cls, size_t size);

} // namespace miniobjc
