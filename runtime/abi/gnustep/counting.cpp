// What a Foundation's -retain and -release call. The class may override those, so its flags do not
// matter here, except to tell an object that has no count at all.
#include "object/counting.h"

#include "object/autorelease.h"
#include "object/weak.h"

#include <objc/libobjc2.h>

using namespace miniobjc;

namespace {

// An observer has to hear of every change, which only the slow paths report.
bool mayCountQuickly(id object) {
  if (!hasIsa(object) || isaOf(object).isPacked())
    return false;
  const ClassFlags flags = isaOf(object).cls()->flags();
  return !flags.has(ClassFlag::Uncounted) && !flags.has(ClassFlag::Observed) &&
         !flags.has(ClassFlag::PackedIsa);
}

[[gnu::always_inline]] inline bool releaseWasLast(id object) {
  if (mayCountQuickly(object)) [[likely]] {
    const HeaderState state{object};
    if (const HeaderCount old = load(state); old.canRelease()) {
      if (storeAsOwner(state, old, old.released())) [[likely]]
        return false;
    } else if (old.isLastReference() && storeAsOwner(state, old, old.deallocating())) [[likely]] {
      return true;
    }
  }
  return _objc_rootReleaseWasZero(object);
}

} // namespace

id objc_retain_fast_np(id object) {
  const HeaderState state{object};
  if (mayCountQuickly(object) && retainAsOwner(state, load(state))) [[likely]]
    return object;
  return _objc_rootRetain(object);
}

void objc_release_fast_np(id object) {
  if (releaseWasLast(object))
    sendDealloc(object);
}

BOOL objc_release_fast_no_destroy_np(id object) {
  if (!releaseWasLast(object))
    return NO;
  endWeakReferences(object);
  return YES;
}

size_t object_getRetainCount_np(id object) { return _objc_rootRetainCount(object); }

BOOL objc_delete_weak_refs(id object) {
  if (!hasIsa(object) || (hasRuntimeCount(realized(classOf(object))) && !isDeallocating(object)))
    return NO;
  endWeakReferences(object);
  return YES;
}

unsigned long objc_arc_autorelease_count_np() { return pools.objects.size(); }

unsigned long objc_arc_autorelease_count_for_object_np(id object) {
  return std::ranges::count(pools.objects.items(), object);
}
