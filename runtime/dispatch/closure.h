// IMPs that hand their arguments to a callback, and the catching of unhandled messages with them.
#pragma once

#include <objc/objc.h>

namespace miniobjc {

// The encoding with which the user's catcher would take this message, or null.
const char *catcherEncoding(id receiver, SEL selector);

// The IMP that gives this message to the catcher, or null.
IMP catchingImp(id receiver, SEL selector, bool stret);

} // namespace miniobjc
