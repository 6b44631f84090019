// Call stacks, and the names of the functions on them.
#pragma once

#include "core.h"

#include <link.h>
#include <span>

namespace miniobjc {

struct Frame {
  uintptr_t returnAddress = 0, stackPointer = 0, function = 0;
  bool operator==(const Frame &) const = default;
};

// The calls that led into the runtime, innermost first, up to a limit.
Vector<Frame> callers();

// Return addresses, innermost first. Equal stacks share one copy, which is never freed.
using Stack = std::span<const uintptr_t>;
Stack currentStack();

// "-[Class selector]". Takes no lock.
String methodName(Class cls, SEL selector);

// Names functions from the classes' methods and the images' symbol tables. Making one takes
// classesLock.
class Symbols {
public:
  Symbols();

  // The function that a return address is in, or else its place.
  const String &nameOf(uintptr_t returnAddress);
  // "image+0x1234", which addr2line understands.
  static String placeOf(uintptr_t returnAddress);

private:
  void readSymbolTable(const link_map *image);

  FlatSet<const void *> imagesRead_;
  FlatMap<const void *, String> functions_, callSites_;
};

} // namespace miniobjc
