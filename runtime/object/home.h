// Where an object's reference count lives. Everything that keeps state for an object asks homeOf.
//
// The class cannot say. One class may have packed instances, instances from a zone, literals, and
// instances in memory that the program allocated, where the bytes in front are not ours to read. So
// the runtime marks the address of each object that it gives a header.
#pragma once

#include "base/address_map.h"
#include "isa/header.h"

#include <cassert>

namespace miniobjc {

enum class Home : uint8_t {
  Nowhere, // it never dies: nil, a tagged pointer, a class, a literal, a block that was not copied
  Isa,     // the runtime allocated it, with a packed isa
  Header,  // the runtime allocated it, with a raw isa and a header in front
  Table,   // the program allocated it, so the count is in a side table
};

// A byte for each 32 bytes of memory. No two objects with headers are that close, so a plain store
// can mark one. The mark says which of the four words the object starts at.
[[gnu::visibility("hidden")]] extern AddressMap<std::atomic<uint8_t>, 32, 30> headerMarks;

inline uint8_t markOf(id object) { return reinterpret_cast<uintptr_t>(object) + 1; }

[[gnu::always_inline]] inline bool hasHeader(id object) {
  const std::atomic<uint8_t> *mark = headerMarks.find(object);
  return __builtin_expect(mark && mark->load(std::memory_order_relaxed) == markOf(object), true);
}

inline void markHeader(id object, bool present) {
  headerMarks[object].store(present ? markOf(object) : 0, std::memory_order_relaxed);
}

// For an object that the runtime did not allocate. Being pure, the call is dropped wherever Nowhere
// and Table are treated alike.
[[gnu::pure]] bool isImmortal(id object);

// `isa` is what the caller has just read from the object.
[[gnu::always_inline]] inline Home homeOf(id object, Isa isa) {
  if (isa.isPacked()) [[likely]]
    return Home::Isa;
  if (hasHeader(object)) [[likely]]
    return Home::Header;
  return isImmortal(object) ? Home::Nowhere : Home::Table;
}

[[gnu::always_inline]] inline Home homeOf(id object) {
  return hasIsa(object) ? homeOf(object, isaOf(object)) : Home::Nowhere;
}

// Whether the home is the isa. A compiler cannot drop the look at the marks that homeOf would take.
inline bool isInIsa(id object) { return hasIsa(object) && isaOf(object).isPacked(); }

// Starts the life of an object that has been given a raw isa in memory that the caller provided.
void place(id object);
// Says that an object in a static buffer is no literal.
void makeMortal(id object);

inline Header &headerOf(id object) {
  assert(homeOf(object) == Home::Header);
  return reinterpret_cast<Header *>(object)[-1];
}

// The start of the block of an object that the runtime allocated.
inline char *blockOf(id object) {
  return reinterpret_cast<char *>(object) - (isInIsa(object) ? 0 : headerOf(object).distance);
}

// Null unless the object is from an explicit zone.
inline const ZoneStamp *stampOf(id object) {
  const bool stamped = homeOf(object) == Home::Header && headerOf(object).fromExplicitZone;
  return stamped ? reinterpret_cast<ZoneStamp *>(blockOf(object)) : nullptr;
}

} // namespace miniobjc
