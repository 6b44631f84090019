// The send of the GNU ABIs, in which compiled code looks up an IMP and then calls it.
#pragma once

#include <objc/objc.h>

namespace miniobjc {

// The method of nil: it returns a zero of the selector's result type.
IMP nilImp(SEL selector);

} // namespace miniobjc
