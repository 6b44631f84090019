// How this processor's C calling convention passes a value, worked out from its encoding.
#pragma once

#include "model/encoding.h"

#include <array>

namespace miniobjc {

struct Passing {
  // Where the value goes as a result. The x87 stack exists on x86-64 only.
  enum class Place : uint8_t { Registers, Memory, X87, X87Pair };
  enum class Part : uint8_t { None, Integer, Float, Double, LongDouble };

  Place place = Place::Registers;
  // What each register holds, for a value in registers.
  std::array<Part, 4> parts{};
  // False if the parts do not tell the whole story: for vectors, atomics and empty records.
  bool isPlain = true;
};

// `type` has a layout.
Passing passingOf(const Type &type);

// Whether the address of such a result displaces the receiver, so that it needs a "stret" function.
constexpr bool needsStret([[maybe_unused]] Passing::Place place) {
#ifdef __x86_64__
  return place == Passing::Place::Memory;
#elif defined(__aarch64__)
  return false;
#else
#error "this architecture needs code here"
#endif
}

} // namespace miniobjc
