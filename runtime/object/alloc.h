// How an object is born. alloc.cpp has the path from top to bottom.
#pragma once

#include "model/class.h"

#include <miniobjc/zone.h>

namespace miniobjc {

// An instance with no constructor run, since a copy would overwrite what that built; or null.
id allocateForCopy(Class cls, size_t extraBytes, miniobjc_zone *zone);

// A zeroed object from the default zone with a raw isa and no constructor run, or null. `size` is a
// multiple of 16.
id allocateWithHeader(Class cls, size_t size);

} // namespace miniobjc
