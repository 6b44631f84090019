// A Foundation that was written for libobjc2 moves its weak references with memcpy and realloc.
#pragma once

#include "model/hooks.h"

namespace miniobjc::gnustep {

extern const WeakCells weakCells;

} // namespace miniobjc::gnustep
