// A picture of an instance's bytes.
#pragma once

#include "core.h"

namespace miniobjc {

// Takes classesLock, and runs no +initialize.
String describeLayout(Class cls);

} // namespace miniobjc
