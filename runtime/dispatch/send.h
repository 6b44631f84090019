// Messages that the runtime itself sends.
#pragma once

#include "model/class.h"

namespace miniobjc {

// For results that come back in integer registers.
template <class Result = id, class... Arguments>
Result send(id receiver, SEL selector, Arguments... arguments) {
  return reinterpret_cast<Result (*)(id, SEL, Arguments...)>(objc_msgSend)(receiver, selector,
                                                                           arguments...);
}

template <class Result = id, class... Arguments>
Result send(id receiver, Known selector, Arguments... arguments) {
  return send<Result>(receiver, SEL{known(selector)}, arguments...);
}

} // namespace miniobjc
