/* Variables of the GNU runtimes, through which a Foundation or a bridge takes part in the runtime's
   work. Set them before other threads use the runtime. */
#ifndef MINIOBJC_OBJC_HOOKS_H
#define MINIOBJC_OBJC_HOOKS_H

#include <objc/objc-exception.h>
#include <objc/runtime.h>

/* Asked by objc_getClass for a class that is not registered. It returns the class, or Nil. */
MINIOBJC_EXTERN Class (*_objc_lookup_class)(const char *name);

/* Asked in this order about a message that its receiver and the class's resolver have declined.
   Each may decline too, with nil or NULL, and no answer is cached.

   The first returns another receiver, or the same one after adding the method. Next comes
   __objc_msg_forward2 of <objc/message.h>. The last returns a slot that holds the IMP, and is asked
   only while __objc_msg_forward2 has its initial value. */
MINIOBJC_EXTERN id (*objc_proxy_lookup)(id receiver, SEL selector);
MINIOBJC_EXTERN struct objc_slot *(*__objc_msg_forward3)(id receiver, SEL selector);

/* Asked before a weak load retains an object whose class counts references itself. It returns the
   object, or nil if that is deallocating. */
MINIOBJC_EXTERN id (*_objc_weak_load)(id object);

/* In a program that is linked with libobjc.so.4.6, these choose the IMP when a selector's types
   differ from the method's. Set one before the first message of that name. In any other program a
   selector matches by name alone. */
MINIOBJC_EXTERN IMP (*_objc_selector_type_mismatch2)(Class cls, SEL selector,
                                                     struct objc_slot2 *found);
MINIOBJC_EXTERN struct objc_slot *(*_objc_selector_type_mismatch)(Class cls, SEL selector,
                                                                  struct objc_slot *found);

/* Returns ENOTSUP, as a libobjc2 without OBJC_CAP_TRACING does. */
typedef IMP (*objc_tracing_hook)(id receiver, SEL selector, IMP imp, int returning, void *result);
MINIOBJC_API int objc_registerTracingHook(SEL selector, objc_tracing_hook hook);

#endif
