// Class symbols that stand for whichever class has a name, as opposed to being that class.
#pragma once

#include "abi/apple/literals.h"

namespace miniobjc::apple {

// What a built-in class, or one of another ABI, has for a symbol: see <miniobjc/import.h>.
struct Placeholder {
  Class noIsa;
  const void *anchor;
  const char *name;
  bool isMeta;
};

// Null for a real class and for Nil.
inline const Placeholder *asPlaceholder(Class cls) {
  static constexpr Placeholder stringClassName{nullptr, nullptr, "NSConstantString", false};
  if (cls == &appleLiteralClass)
    return &stringClassName;
  return cls && !cls->isa ? reinterpret_cast<const Placeholder *>(cls) : nullptr;
}

} // namespace miniobjc::apple
