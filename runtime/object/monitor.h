// The recursive lock behind @synchronized.
#pragma once

#include <objc/objc.h>

namespace miniobjc {

// A packed isa holds its object's lock, so a destructed object cannot be freed while that is held.
// True if the holder will free it.
bool leaveToMonitorHolder(id object);

} // namespace miniobjc
