// The 16 bytes that the runtime allocates in front of an object with a raw isa, which has no room
// for its own state.
#pragma once

#include "isa/isa.h"
#include "zone/recycler.h"

namespace miniobjc {

// The references beyond the first, in the word just before the object. Code built for libobjc2
// reads and writes that word, so its place and its encoding are fixed: all ones in the low 63 bits
// for a deallocating object, and one less for a count that has saturated and no longer moves.
class HeaderCount {
public:
  constexpr explicit HeaderCount(uintptr_t word) : word_(word) {}

  constexpr uintptr_t word() const { return word_; }
  constexpr size_t count() const { return isDeallocating() ? 0 : word_ + 1; }
  constexpr bool isDeallocating() const { return word_ == dead; }

  constexpr bool canRetain() const { return word_ < saturated; }
  constexpr bool canRelease() const { return word_ > 0 && word_ < saturated; }
  constexpr bool isLastReference() const { return word_ == 0; }
  constexpr HeaderCount retained() const { return HeaderCount(word_ + 1); }
  constexpr HeaderCount released() const { return HeaderCount(word_ - 1); }
  static constexpr HeaderCount deallocating() { return HeaderCount(dead); }

private:
  static constexpr uintptr_t dead = INTPTR_MAX, saturated = dead - 1;

  uintptr_t word_;
};

struct Header {
  uint32_t distance; // from the start of the block to the object
  bool fromExplicitZone;
  Granules granules; // of the block, if it starts here and may be recycled
  std::atomic<Owner> owner;
  uintptr_t count; // a HeaderCount
};
static_assert(sizeof(Header) == 16);

// What stands at the start of a block from an explicit zone, ahead of the header.
struct ZoneStamp {
  miniobjc_zone *zone;
  size_t size;
};

} // namespace miniobjc
