// Which program or library a class came from.
#pragma once

#include <link.h>

namespace miniobjc {

// The image that is mapped at `address`; null for the heap and the stack. Takes no lock.
link_map *imageOf(const void *address);

} // namespace miniobjc
