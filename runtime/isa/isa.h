// The isa word: an object's class and, when packed, its flags and reference count.
//
//   bit  0      packed; if clear, the whole word is a class pointer and nothing below applies
//   bit  1      has associations
//   bit  2      has a C++ destructor
//   bits 3-47   class
//   bits 48-55  owner
//   bit  56     weakly referenced
//   bit  57     synchronized: a thread holds the object's monitor
//   bit  58     has a side count
//   bits 59-63  count
//
// The count is 1 at birth and stays above 0 until the object is deallocating. References that do
// not fit are in a side table, and the side-count bit changes only under that table's lock.
#pragma once

#include "isa/bits.h"

#include <objc/objc.h>

#include <atomic>

namespace miniobjc {

// The thread that may change an object's state with plain stores: see object/owner.h.
enum class Owner : uint8_t {
  Shared = 0, // none: every thread uses atomics
  First = 1,
  Last = 253,
  Closed = 254,       // never in an object, so a gate with this value matches none
  Deallocating = 255, // shared, and past its last release
};

class Isa {
public:
  enum Flag : uintptr_t {
    HasAssociations = 1U << 1,
    HasDestructor = 1U << 2,
    WeaklyReferenced = uintptr_t{1} << 56,
    Synchronized = uintptr_t{1} << 57,
    HasSideCount = uintptr_t{1} << 58,
  };
  static constexpr unsigned maxCount = 31, ownerByte = 6;

  constexpr explicit Isa(uintptr_t word) : word_(word) {}
  static Isa raw(Class cls) { return Isa(reinterpret_cast<uintptr_t>(cls)); }
  static bool canPack(Class cls) { return (raw(cls).word_ & ~ISA_CLASS_MASK) == 0; }
  // A packed word with one reference and, as yet, no class.
  static constexpr Isa newborn(Owner owner) {
    return Isa(ISA_PACKED_BIT).withCount(1).withOwner(owner);
  }

  constexpr uintptr_t word() const { return word_; }
  constexpr bool isPacked() const { return word_ & ISA_PACKED_BIT; }
  Class packedClass() const { return reinterpret_cast<Class>(word_ & ISA_CLASS_MASK); }
  Class cls() const {
    if (isPacked()) [[likely]]
      return packedClass();
    return reinterpret_cast<Class>(word_);
  }

  // The rest is for packed words only.
  constexpr bool hasAny(uintptr_t flags) const { return word_ & flags; }
  constexpr Owner owner() const { return static_cast<Owner>(word_ >> ownerShift); }
  constexpr unsigned count() const { return word_ >> countShift; }
  constexpr bool isDeallocating() const { return owner() == Owner::Deallocating; }

  constexpr Isa with(Flag flag, bool set = true) const {
    return Isa((word_ & ~flag) | (set ? flag : Flag{}));
  }
  constexpr Isa withOwner(Owner owner) const {
    return replace(ownerShift, 0xff, static_cast<uintptr_t>(owner));
  }
  constexpr Isa withCount(unsigned count) const { return replace(countShift, maxCount, count); }
  Isa withoutClass() const { return Isa(word_ & ~(ISA_CLASS_MASK | HasDestructor)); }
  // The word must have no class.
  Isa withClass(Class cls, bool hasDestructor) const {
    return Isa(word_ | raw(cls).word_ | (hasDestructor ? HasDestructor : Flag{}));
  }

  // The steps of counting, which HeaderCount has too.
  constexpr bool canRetain() const {
    uintptr_t sum = 0;
    return !__builtin_add_overflow(word_, uintptr_t{1} << countShift, &sum);
  }
  constexpr bool canRelease() const { return count() > 1; }
  constexpr bool isLastReference() const { return word_ >> (countShift - 1) == 2; }
  // The object also has no destructor, and nothing in any table.
  constexpr bool isLastReferenceToPlainObject() const {
    return withOwner(Owner::Shared).withoutAddress() == newborn(Owner::Shared).word_;
  }
  constexpr Isa retained() const { return Isa(word_ + (uintptr_t{1} << countShift)); }
  constexpr Isa released() const { return Isa(word_ - (uintptr_t{1} << countShift)); }
  constexpr Isa deallocating() const { return released().withOwner(Owner::Deallocating); }

private:
  static constexpr unsigned ownerShift = ownerByte * 8, countShift = 59;

  constexpr uintptr_t withoutAddress() const { return word_ & ~ISA_CLASS_MASK; }
  constexpr Isa replace(unsigned shift, uintptr_t mask, uintptr_t value) const {
    return Isa((word_ & ~(mask << shift)) | value << shift);
  }

  uintptr_t word_;
};

inline std::atomic_ref<uintptr_t> isaWord(id object) {
  return std::atomic_ref(*reinterpret_cast<uintptr_t *>(object));
}

// Relaxed is enough: whoever handed this thread the object also published its class.
inline Isa isaOf(id object) { return Isa(isaWord(object).load(std::memory_order_relaxed)); }

inline unsigned tagOf(id object) { return reinterpret_cast<uintptr_t>(object) & TAG_MASK; }
// Neither nil nor a tagged pointer.
inline bool hasIsa(id object) { return __builtin_expect(object && !tagOf(object), true); }

// The class for each tag. Entry 0 stays null.
extern "C" [[gnu::visibility("hidden")]] std::atomic<Class> miniobjc_taggedClasses[TAG_MASK + 1];

// Null for nil, and for a tag that has no class.
inline Class classOf(id object) {
  if (hasIsa(object)) [[likely]]
    return isaOf(object).cls();
  return miniobjc_taggedClasses[tagOf(object)].load(std::memory_order_acquire);
}

} // namespace miniobjc
