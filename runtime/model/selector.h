// Selectors: one canonical record for each name, and any number of others that point to it.
#pragma once

#include "base/address_map.h"
#include "base/name_table.h"

#include <objc/objc.h>

namespace miniobjc {
struct Selector;
}

// What every SEL points to. The GNU ABIs emit a table of these for each image, and their loaders
// replace the name in the first word with the key.
struct objc_selector {
  const miniobjc::Selector *key; // all that dispatch compares
  const char *types;             // null in a canonical record
};

namespace miniobjc {

struct TypedSelector : objc_selector {
  const TypedSelector *older;
};

// The canonical record, which is its own key.
struct alignas(16) Selector : objc_selector {
  Name name;
  mutable std::atomic<const TypedSelector *> typed; // every encoding seen with this name
  mutable std::atomic<SEL> firstPlain = nullptr;

  // GCC's sel_registerName gives the first record without types, which may be a compiled one.
  SEL offerPlain(SEL record) const {
    SEL first = firstPlain.load(std::memory_order_acquire);
    return first || !firstPlain.compare_exchange_strong(first, record) ? first : record;
  }
};
// Caches are indexed by the key's address. Records are allocated in a row, and an odd stride in
// buckets gives selectors that were registered together different buckets.
static_assert(sizeof(Selector) == 3 * size_t{16});

const Selector *internSelector(const char *name);
// The record for this name and this encoding, which is copied.
const TypedSelector *internTypedSelector(const Selector *key, const char *types);

// A bit for each word of memory at which a record other than a canonical one starts.
[[gnu::visibility(
    "hidden")]] extern AddressMap<std::atomic<uint64_t>, 64 * sizeof(SEL), 30> selectorMarks;

inline uint64_t markOfSelector(const void *address) {
  return uint64_t{1} << reinterpret_cast<uintptr_t>(address) / sizeof(SEL) % 64;
}

inline void markSelector(SEL record) { selectorMarks[record] |= markOfSelector(record); }

// The canonical record if `pointer` is a selector. Any other value is returned as it is, unread.
inline const void *canonicalIfSelector(const void *pointer) {
  constexpr uintptr_t addressBits = (uintptr_t{1} << 48) - sizeof(SEL);
  const std::atomic<uint64_t> *marks = selectorMarks.find(pointer);
  if (!marks || !(marks->load(std::memory_order_relaxed) & markOfSelector(pointer)) ||
      (reinterpret_cast<uintptr_t>(pointer) & ~addressBits)) [[likely]]
    return pointer;
  return static_cast<SEL>(pointer)->key;
}

// The selectors that the runtime sends or watches.
#define MINIOBJC_KNOWN_SELECTORS(X)                                                                \
  X(Alloc, "alloc")                                                                                \
  X(AllocWithZone, "allocWithZone:")                                                               \
  X(Init, "init")                                                                                  \
  X(Dealloc, "dealloc")                                                                            \
  X(Retain, "retain")                                                                              \
  X(Release, "release")                                                                            \
  X(Autorelease, "autorelease")                                                                    \
  X(RetainCount, "retainCount")                                                                    \
  X(TryRetain, "_tryRetain")                                                                       \
  X(IsDeallocating, "_isDeallocating")                                                             \
  X(AllowsWeakReference, "allowsWeakReference")                                                    \
  X(RetainWeakReference, "retainWeakReference")                                                    \
  X(New, "new")                                                                                    \
  X(Self, "self")                                                                                  \
  X(Class, "class")                                                                                \
  X(IsKindOfClass, "isKindOfClass:")                                                               \
  X(RespondsToSelector, "respondsToSelector:")                                                     \
  X(CountingMarker, "_ARCCompliantRetainRelease")                                                  \
  X(AllocationMarker, "_TrivialAllocInit")                                                         \
  X(CxxConstruct, ".cxx_construct")                                                                \
  X(CxxDestruct, ".cxx_destruct")                                                                  \
  X(Load, "load")                                                                                  \
  X(Initialize, "initialize")                                                                      \
  X(ResolveInstanceMethod, "resolveInstanceMethod:")                                               \
  X(ResolveClassMethod, "resolveClassMethod:")                                                     \
  X(ForwardingTarget, "forwardingTargetForSelector:")                                              \
  X(DoesNotRecognize, "doesNotRecognizeSelector:")                                                 \
  X(Literal, "_literal")                                                                           \
  X(Copy, "copy")                                                                                  \
  X(CopyWithZone, "copyWithZone:")                                                                 \
  X(MutableCopyWithZone, "mutableCopyWithZone:")

enum class Known : uint8_t {
#define MINIOBJC_ENUMERATOR(enumerator, name) enumerator,
  MINIOBJC_KNOWN_SELECTORS(MINIOBJC_ENUMERATOR) Count
#undef MINIOBJC_ENUMERATOR
};

[[gnu::visibility("hidden")]] extern Selector knownSelectors[static_cast<size_t>(Known::Count)];

inline const Selector *known(Known which) { return &knownSelectors[static_cast<size_t>(which)]; }

using KnownSet = uint32_t;
static_assert(static_cast<size_t>(Known::Count) <= 32);

template <class... Members> constexpr KnownSet setOf(Members... members) {
  return ((KnownSet{1} << static_cast<unsigned>(members)) | ...);
}

// The set that holds only `key`, or the empty set if it is not a known selector.
inline KnownSet asKnownSet(const Selector *key) {
  const uintptr_t offset =
      reinterpret_cast<uintptr_t>(key) - reinterpret_cast<uintptr_t>(knownSelectors);
  return offset < sizeof knownSelectors ? KnownSet{1} << offset / sizeof(Selector) : 0;
}

void registerKnownSelectors();

} // namespace miniobjc
