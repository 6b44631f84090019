// The send of the GNU ABIs, in which compiled code looks up an IMP and then calls it.
#include "dispatch/forward.h"
#include "dispatch/lookup.h"
#include "ffi/convention.h"

#include <objc/encoding.h>

namespace miniobjc {

extern "C" {
[[gnu::visibility("hidden")]] id miniobjc_nilMethod(id, SEL, ...);
[[gnu::visibility("hidden")]] id miniobjc_nilMethodX87(id, SEL, ...);
[[gnu::visibility("hidden")]] id miniobjc_nilMethodX87Pair(id, SEL, ...);
}

namespace {

using Place = Passing::Place;

// Most results, which their first character gives away.
bool startsWithSmallScalar(const char *types) {
  static constexpr auto table = [] {
    std::array<bool, 256> isSmall{};
    for (const unsigned char code : std::string_view("v@#:^*BcCsSiIlLqQfd"))
      isSmall[code] = true;
    return isSmall;
  }();
  return table[static_cast<unsigned char>(*types)];
}

Place resultPlace(const char *types) {
  if (!types || startsWithSmallScalar(types)) [[likely]]
    return Place::Registers;
  const Type result = parseType(types);
  return result.hasLayout() ? passingOf(result).place : Place::Registers;
}

// The size that a type has even if it is packed, which its encoding would not show.
uint64_t leastBits(const Type &type) {
  if (type.kind == Type::Kind::Array)
    return type.count * leastBits(parseType(type.inner));
  if (!type.isRecord())
    return type.kind == Type::Kind::BitField ? type.count : uint64_t{type.size} * 8;
  uint64_t bits = 0;
  MemberCursor members = MemberCursor::of(type);
  for (Member member; members.next(member);) {
    const uint64_t more = leastBits(member.type);
    bits = type.kind == Type::Kind::Union ? std::max(bits, more) : bits + more;
  }
  return bits;
}

// A class that cannot be copied is built in place, at the caller's address for the result.
struct ResultInMemory {
  explicit ResultInMemory(size_t size) { explicit_bzero(this, size); }
  ResultInMemory(const ResultInMemory &) = delete;
};

// clang zeroes such a result itself, and GCC does not.
ResultInMemory nilMethodInMemory(id, SEL selector) {
  return ResultInMemory(selector->types ? leastBits(parseType(selector->types)) / 8 : 0);
}

[[gnu::noinline]] IMP lookUpOrForward(id receiver, SEL selector, Class start) {
  if (const IMP imp = lookUpAfterMiss(receiver, selector, start, /*inTwoSteps=*/true))
    return imp;
  const auto kept = keepingErrno();
  return impForMissingMethod(receiver, selector, needsStret(resultPlace(presumedTypes(selector))));
}

[[gnu::noinline]] IMP lookUpFurther(id receiver, SEL selector, Class cls) {
  const IMP imp = probeCache(cls, selector->key).imp();
  return imp ? imp : lookUpOrForward(receiver, selector, cls);
}

// The caller's next instruction waits for the result, so each step before the last load counts.
[[gnu::always_inline]] inline IMP lookUpIn(Class cls, id receiver, SEL selector) {
  const auto key = reinterpret_cast<uintptr_t>(selector->key);
  size_t offset = key & cls->bucketMask.load(std::memory_order_acquire);
  auto *buckets = reinterpret_cast<char *>(cls->buckets.load(std::memory_order_acquire));
  if (reinterpret_cast<Bucket *>(buckets + offset)->key.load(std::memory_order_acquire) != key)
      [[unlikely]]
    return lookUpFurther(receiver, selector, cls);
  asm("" : "+r"(offset)); // Keeps the addition inside both loads, where it is free.
  return reinterpret_cast<Bucket *>(buckets + offset)->imp.load(std::memory_order_acquire);
}

[[gnu::noinline]] IMP nilImpByResult(SEL selector) {
  switch (resultPlace(selector ? presumedTypes(selector) : nullptr)) {
  case Place::Memory: // a presumption is no reason to write to memory
    return selector->types ? MINIOBJC_IMP(nilMethodInMemory) : miniobjc_nilMethod;
  case Place::X87:
    return miniobjc_nilMethodX87;
  case Place::X87Pair:
    return miniobjc_nilMethodX87Pair;
  default:
    return miniobjc_nilMethod;
  }
}

// The method of nil: it returns a zero of the selector's result type.
[[gnu::noinline]] IMP nilImp(SEL selector) {
  // For a plain selector, any one use of its name that fits rules out a presumption that does not.
  const objc_selector *typed = !selector || selector->types
                                   ? selector
                                   : selector->key->typed.load(std::memory_order_acquire);
  return !typed || startsWithSmallScalar(typed->types) ? miniobjc_nilMethod
                                                       : nilImpByResult(selector);
}

} // namespace
} // namespace miniobjc

using namespace miniobjc;

[[gnu::aligned(64)]] IMP objc_msg_lookup(id receiver, SEL selector) {
  if (!receiver) [[unlikely]]
    return nilImp(selector);
  if (!tagOf(receiver)) [[likely]] {
    // Two copies of the probe, so that a raw isa goes into it with no instruction between.
    const Isa isa = isaOf(receiver);
    if (!isa.isPacked()) [[likely]]
      return lookUpIn(isa.cls(), receiver, selector);
    return lookUpIn(isa.packedClass(), receiver, selector);
  }
  Class cls = classOf(receiver);
  return cls ? lookUpIn(cls, receiver, selector) : lookUpOrForward(receiver, selector, nullptr);
}

[[gnu::aligned(64)]] IMP objc_msg_lookup_super(objc_super *target, SEL selector) {
  if (!target->receiver) [[unlikely]]
    return nilImp(selector);
  return lookUpIn(target->super_class, target->receiver, selector);
}
