// The tools' way into the runtime.
#pragma once

#include "inspect/tools.h"
#include "isa/header.h"

namespace miniobjc {

inline constinit std::atomic<const Core *> connectedCore = nullptr;
inline const Core &core() { return *connectedCore.load(std::memory_order_relaxed); }

using CoreGuard = std::lock_guard<const Core::Lock>;

// These take an object that the runtime allocated, which has a header unless it is packed.
inline const Header *findHeader(id object) {
  return isaOf(object).isPacked() ? nullptr : reinterpret_cast<Header *>(object) - 1;
}
inline char *startOfBlock(id object) {
  const Header *header = findHeader(object);
  return reinterpret_cast<char *>(object) - (header ? header->distance : 0);
}

inline const char *nameOf(SEL selector) { return selector->key->name.text(); }
inline const Selector *keyOf(Known which) {
  return core().knownSelectors + static_cast<size_t>(which);
}

} // namespace miniobjc
