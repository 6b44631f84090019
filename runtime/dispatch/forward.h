// What happens to a message that its receiver does not implement.
#pragma once

#include "model/class.h"

namespace miniobjc {

// objc_msgSend and _objc_msgForward, or their twins for a struct that is returned in memory.
inline IMP sendingImp(bool stret) {
  return reinterpret_cast<IMP>(stret ? objc_msgSend_stret : objc_msgSend);
}
inline IMP forwardingImp(bool stret) {
  return reinterpret_cast<IMP>(stret ? _objc_msgForward_stret : _objc_msgForward);
}

// The IMP that takes the message; never null. It may replace the receiver.
extern "C" [[gnu::visibility("hidden")]] IMP miniobjc_resolveForward(id *receiver, SEL selector,
                                                                     bool stret);

// The IMP for a missing method, for a caller who will pass it this same receiver, or any receiver
// if this one is nil. Never null.
IMP impForMissingMethod(id receiver, SEL selector, bool stret);

// Another object, named by -forwardingTargetForSelector:, or nil.
id forwardingTarget(id receiver, SEL selector);

// Qualifiers and frame offsets make no difference to a call.
bool haveSameTypes(const char *first, const char *second);

// The selector's own encoding, or else the one that all known uses of its name share, or null.
const char *presumedTypes(SEL selector);

// Sends -doesNotRecognizeSelector:, and aborts unless that throws.
[[noreturn]] void rejectMessage(id receiver, SEL selector);
[[noreturn]] void abortOnUnrecognizedSelector(id receiver, SEL selector);

} // namespace miniobjc
