// Functions on which GCC's runtime and libobjc2 agree with each other, and not with Apple's.
#include "core.h"

#include <objc/libobjc2.h>

#include <stdlib.h>

// Programs loop up to the result, so it is the number that was stored.
static int listClasses(Class *buffer, int capacity) {
  const int total = CORE(objc_getClassList)(buffer, capacity);
#ifdef REPLACES_libobjc2
  if (capacity == 0)
    return total;
#endif
  return !buffer || total < capacity ? total : capacity < 0 ? 0 : capacity;
}
__attribute__((alias("listClasses"))) int objc_getClassList(Class *buffer, int capacity);

// A method that was added at run time has a typed selector too.
SEL method_getName(Method method) {
  SEL selector = method ? method_getDescription(method)->name : NULL;
  return sel_getType_np(selector) ? selector : method_getTypedSelector_np(method);
}

// The protocols that this one includes are not searched.
struct objc_method_description protocol_getMethodDescription(Protocol *protocol, SEL selector,
                                                             BOOL required, BOOL instance) {
  struct objc_method_description found = {NULL, NULL};
  unsigned count = 0;
  struct objc_method_description *all =
      protocol_copyMethodDescriptionList(protocol, required, instance, &count);
  for (unsigned index = 0; index < count && !found.name; ++index)
    if (sel_isEqual(all[index].name, selector))
      found = all[index];
  free(all);
  if (found.name)
    found.name = sel_registerTypedName(sel_getName(found.name), found.types);
  return found;
}

// The built-in NSObject protocol is left out, unless the program declares one of that name.
Protocol **objc_copyProtocolList(unsigned *count) {
  Protocol **all = CORE(objc_copyProtocolList)(NULL);
  unsigned kept = 0;
  for (Protocol **each = all; each && *each; ++each)
    if (!miniobjc_isStandInProtocol(*each))
      all[kept++] = *each;
  if (count)
    *count = kept;
  if (kept == 0) {
    free((void *)all);
    return NULL;
  }
  all[kept] = NULL;
  return all;
}

BOOL class_addIvar(Class cls, const char *name, size_t size, uint8_t log2Alignment,
                   const char *types) {
#ifdef REPLACES_gcc
  if (size == 0 || !name || !*name)
    return NO;
#endif
  return types && !class_getInstanceVariable(cls, name) &&
         CORE(class_addIvar)(cls, name, size, log2Alignment, types);
}

__attribute__((constructor)) static void startIfInFront(void) {
  // A program that names libminiobjc first keeps Apple's behaviour.
  if (dlsym(RTLD_DEFAULT, "objc_getClassList") != __extension__(void *) listClasses)
    return;
  class_setSuperclass(objc_lookUpClass("Protocol"), objc_lookUpClass("Object"));
#ifdef REPLACES_gcc
  miniobjc_replaceGcc();
#endif
}
