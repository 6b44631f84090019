/* libobjc2's slots: method lookups whose result a caller may keep. */
#ifndef MINIOBJC_OBJC_SLOT_H
#define MINIOBJC_OBJC_SLOT_H

#include <objc/objc.h>

struct objc_super;

/* One that comes with a version other than 0 is a Method, and is the right one for as long as
   objc_method_cache_version has that value. Any other lasts until the thread's next lookup. */
struct objc_slot2 {
  IMP method;
};

/* The older form, which always lasts until the thread's next lookup. */
struct objc_slot {
  OBJC_UNRETAINED Class owner;
  OBJC_UNRETAINED Class cachedFor;
  const char *types;
  int version; /* always 0 */
  IMP method;
  SEL selector;
};

/* Changes whenever a method does. */
#if (defined(__cplusplus) || defined(__OBJC__)) && !defined(__clang__)
MINIOBJC_EXTERN volatile uint64_t objc_method_cache_version;
#else
__extension__ MINIOBJC_EXTERN _Atomic(uint64_t) objc_method_cache_version;
#endif

/* The slot of a method that the class has or inherits, or NULL. They run no code of the class's.
   `version` may be NULL. */
MINIOBJC_API struct objc_slot2 *objc_get_slot2(Class cls, SEL selector, uint64_t *version);
MINIOBJC_API struct objc_slot *objc_get_slot(Class cls, SEL selector);

/* What a message would call, forwarding included; never NULL. Call it with `*receiver`, which
   forwarding may have changed. `sender` is ignored. */
MINIOBJC_API IMP objc_msg_lookup2(OBJC_UNRETAINED id *receiver, SEL selector);
MINIOBJC_API struct objc_slot2 *objc_slot_lookup_version(OBJC_UNRETAINED id *receiver, SEL selector,
                                                         uint64_t *version);
MINIOBJC_API struct objc_slot *objc_msg_lookup_sender(OBJC_UNRETAINED id *receiver, SEL selector,
                                                      id sender);
/* The same for a message to super. */
MINIOBJC_API struct objc_slot2 *objc_slot_lookup_super2(struct objc_super *target, SEL selector);
MINIOBJC_API struct objc_slot *objc_slot_lookup_super(struct objc_super *target, SEL selector);

#endif
