// Decides which fast paths a class may take: those whose methods nobody has overridden or replaced.
//
// A method is standard if the runtime itself defined it, or if its class has the marker method that
// vouches for it, and it has not been replaced since. Any other is custom, in that class and in
// the subclasses that inherit it.
#pragma once

#include "model/class.h"

namespace miniobjc {

constexpr KnownSet countingSelectors =
    setOf(Known::Retain, Known::Release, Known::Autorelease, Known::RetainCount, Known::TryRetain,
          Known::IsDeallocating, Known::AllowsWeakReference, Known::RetainWeakReference);

// Whether no class with packed instances has ever needed to hear of a retain or a release. That is
// so in most programs, and saves their owners a look at the class.
[[gnu::visibility("hidden")]] inline constinit std::atomic<bool> packedCountingIsDefault = true;

// These are for realized classes, and need no lock.
inline bool overrides(Class cls, KnownSet any) {
  return cls->record->overrides.custom.load(std::memory_order_relaxed) & any;
}
inline bool implements(Class cls, Known selector) {
  return cls->record->overrides.implemented.load(std::memory_order_relaxed) & setOf(selector);
}
// Whether an instance has to be sent one of these counting messages.
inline bool overridesCounting(Class cls, KnownSet any) {
  return overrides(cls, any) && !cls->has(ClassFlag::Uncounted);
}

// A class with libobjc2's marker method is spared even its first +alloc, as it is there.
inline bool vouchesForAllocation(Class cls) {
  return implements(realized(cls)->isa, Known::AllocationMarker);
}

// The rest need classesLock.

// Notes that a class's own method is new, or has replaced another or had its IMP changed.
void noteMethodChange(Class cls, const Selector *key, bool replaced);
// Works out the overrides and flags of a class whose members are in place, and marks it realized.
void settleNewClass(Class cls);
// The same, again, for a class or metaclass and everything below it.
void updateOverrides(Class cls);
// Sets the flags of a class, not a metaclass, from its layout and overrides.
void updateFlags(Class cls);

} // namespace miniobjc
