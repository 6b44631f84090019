#include "ffi/convention.h"

namespace miniobjc {
namespace {

using Kind = Type::Kind;
using Part = Passing::Part;
using Place = Passing::Place;

// Visits each scalar, bit-field and vector in a small type, with its offset in bits.
template <class Visit> void forEachLeaf(const Type &type, uint64_t bit, const Visit &visit) {
  if (type.isRecord()) {
    MemberCursor members = MemberCursor::of(type);
    for (Member member; members.next(member);)
      forEachLeaf(member.type, bit + member.bitOffset, visit);
  } else if (type.kind == Kind::Array || type.kind == Kind::Complex) {
    const Type element = parseType(type.inner);
    for (uint64_t index = 0; element.size && index < type.count; ++index)
      forEachLeaf(element, bit + index * element.size * 8, visit);
  } else if (type.kind != Kind::BitField || type.count) {
    visit(type, bit);
  }
}

bool isPlain(const Type &leaf) { return leaf.kind != Kind::Vector && !leaf.isAtomic(); }

#ifdef __x86_64__

// System V gives each eight bytes of a small value a class from the members that overlap them.
Passing classify(const Type &type) {
  if (type.kind == Kind::Complex && *skipQualifiers(type.inner) == 'D')
    return {Place::X87Pair};
  if (type.size > 16) {
    // A lone wide vector is in a register or not, depending on the compiler's flags.
    const bool maybeWideVector = type.size == type.alignment;
    return {maybeWideVector ? Place::Registers : Place::Memory, {}, type.alignment <= 16};
  }

  Passing passing;
  auto &parts = passing.parts;
  bool hasLongDouble = false, hasOtherFloat = false;
  forEachLeaf(type, 0, [&](const Type &leaf, uint64_t bit) {
    passing.isPlain &= isPlain(leaf);
    const bool isFloat = leaf.kind == Kind::Float;
    if (isFloat && leaf.size == 16) {
      hasLongDouble = true;
      return;
    }
    hasOtherFloat |= isFloat;
    const uint64_t end = bit + (leaf.kind == Kind::BitField ? leaf.count : leaf.size * 8);
    for (uint64_t word = bit / 64; word * 64 < end; ++word)
      if (parts[word] != Part::Integer)
        parts[word] = !isFloat                   ? Part::Integer
                      : type.size - word * 8 < 8 ? Part::Float
                                                 : Part::Double;
  });

  if (hasLongDouble && parts[0] == Part::None && parts[1] == Part::None)
    passing.place = Place::X87;
  else if (hasLongDouble && (parts[0] != Part::Integer || parts[1] != Part::Integer))
    passing.place = Place::Memory;
  else if (parts[0] == Part::None || (type.size > 8 && parts[1] == Part::None) ||
           (hasLongDouble && hasOtherFloat)) // the class then depends on the members' order
    passing.isPlain = false;
  return passing;
}

#elif defined(__aarch64__)

// AAPCS64 gives a vector register to each of up to four floats, or vectors, of one size.
Passing classify(const Type &type) {
  Passing passing{.isPlain = type.size != 0 && type.alignment <= 16};
  uint32_t unit = 0;
  bool uniform = type.size <= 64;
  if (uniform)
    forEachLeaf(type, 0, [&](const Type &leaf, uint64_t) {
      passing.isPlain &= isPlain(leaf);
      uniform &=
          (leaf.kind == Kind::Float || leaf.kind == Kind::Vector) && (!unit || unit == leaf.size);
      unit = leaf.size;
    });

  if (uniform && unit && unit <= 16 && type.size <= 4 * unit)
    std::fill_n(passing.parts.begin(), type.size / unit,
                unit == 4   ? Part::Float
                : unit == 8 ? Part::Double
                            : Part::LongDouble);
  else if (type.size <= 16)
    std::fill_n(passing.parts.begin(), (type.size + 7) / 8, Part::Integer);
  else
    passing.place = Place::Memory;
  return passing;
}

#else
#error "this architecture needs code here"
#endif

} // namespace

Passing passingOf(const Type &type) { return type.kind == Kind::Void ? Passing() : classify(type); }

} // namespace miniobjc
