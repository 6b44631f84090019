// The runtime's headers and `Root`, the class that the cases subclass. On miniobjc that is
// NSObject. No peer has a usable root class, so each gets one here that turns on all its fast
// paths.
#ifndef MINIOBJC_BENCH_ROOT_H
#define MINIOBJC_BENCH_ROOT_H

#if defined(ROOT_OBJFW)
#include <ObjFWRT/ObjFWRT.h>
#elif defined(ROOT_GCC)
#include <objc/message.h>
#include <objc/runtime.h>
#else
#include <objc/runtime.h>
// libobjc2's other headers need that one first.
#include <objc/message.h>
#include <objc/objc-arc.h>
#endif

#if defined(ROOT_OBJFW) || defined(ROOT_GCC) || defined(ROOT_LIBOBJC2)
__attribute__((objc_root_class))
@interface Root {
  Class isa;
#ifdef ROOT_GCC
  _Atomic(long) extraReferences;
#endif
}
+ (instancetype)alloc;
+ (Class)class;
- (instancetype)init;
- (void)dealloc;
#if !__has_feature(objc_arc)
- (instancetype)retain;
- (void)release;
#endif
@end

typedef struct {
  unsigned long state;
  __unsafe_unretained id *itemsPtr;
  unsigned long *mutationsPtr;
  unsigned long extra[5];
} NSFastEnumerationState;
#else
#include <objc/NSFastEnumeration.h>
#include <objc/NSObject.h>
#define Root NSObject
#endif

// The quickest release that the runtime has: what ARC would call.
#ifdef ROOT_GCC
#define RELEASE(object) [(object) release]
#else
#define RELEASE(object) objc_release(object)
#endif

// Sends a selector that is known only at run time, in the way that compiled code would.
#if defined(ROOT_OBJFW) || defined(ROOT_GCC)
#define SENDER(object, selector) objc_msg_lookup(object, selector)
#else
#define SENDER(object, selector) objc_msgSend
#endif
#define SEND_VOID(object, selector)                                                                \
  ((void (*)(id, SEL))(void (*)(void))SENDER(object, selector))(object, selector)

#endif
