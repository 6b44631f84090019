// Classes made at run time.
#pragma once

#include "model/class.h"

namespace miniobjc {

// A class is an object too. The layer that keeps objects' weak references and associations sets
// this, to hear of a class or metaclass that is about to be freed.
extern void (*willFreeClass)(id cls);

} // namespace miniobjc
