// The census as a table, as JSON, or as folded stacks.
#pragma once

#include "census.h"

namespace miniobjc {

String describeCensus(Census census, miniobjc_heap_format style);

// Says that these objects are beyond the tools' reach. Empty if there are none.
String placedObjectsNote(const Census &census);

} // namespace miniobjc
