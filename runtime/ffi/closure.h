// IMPs that hand their arguments to a callback, and the catching of unhandled messages with them.
#pragma once

#include <objc/objc.h>

namespace miniobjc {

// The encoding with which the user's catcher would take this message, or null.
const char *catcherEncoding(id receiver, SEL selector);

} // namespace miniobjc
