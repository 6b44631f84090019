// What a Foundation's -retain and -release call, and its questions about counts and pools.
#include "object/counting.h"

#include "object/autorelease.h"
#include "object/weak.h"

#include <objc/libobjc2.h>

using namespace miniobjc;

id objc_retain_fast_np(id object) { return addReference(object); }

void objc_release_fast_np(id object) {
  if (dropReference(object))
    sendDealloc(object);
}

BOOL objc_release_fast_no_destroy_np(id object) {
  if (!dropReference(object))
    return NO;
  endWeakReferences(object);
  return YES;
}

size_t object_getRetainCount_np(id object) { return _objc_rootRetainCount(object); }

BOOL objc_delete_weak_refs(id object) {
  if (!hasIsa(object))
    return NO;
  realized(classOf(object));
  if (homeOf(object) != Home::Nowhere && !countsItself(object) && !isDeallocating(object))
    return NO;
  endWeakReferences(object);
  return YES;
}

unsigned long objc_arc_autorelease_count_np() { return pools.objects.size(); }

unsigned long objc_arc_autorelease_count_for_object_np(id object) {
  return std::ranges::count(pools.objects.items(), object);
}
