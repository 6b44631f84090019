/* Reference counting, autorelease pools and weak references: the calls that ARC emits, which C
   programs may make too. Every one accepts nil and is safe on any thread. */
#ifndef MINIOBJC_OBJC_OBJC_ARC_H
#define MINIOBJC_OBJC_OBJC_ARC_H

#include <objc/objc.h>

/* Adds a reference and returns `object`. */
MINIOBJC_API id objc_retain(id object);
/* Drops a reference. The last one deallocates the object at once, on this thread. */
MINIOBJC_API void objc_release(id object);
/* Retains `value`, stores it, and releases what `*location` held. */
MINIOBJC_API void objc_storeStrong(id *location, id value);
/* Copies a stack block to the heap, or retains a heap block. */
MINIOBJC_API id objc_retainBlock(id block);

/* The bodies of NSObject's counting methods. They never send the message they implement. */
MINIOBJC_API id _objc_rootRetain(id object);
MINIOBJC_API void _objc_rootRelease(id object);
MINIOBJC_API id _objc_rootAutorelease(id object);
MINIOBJC_API uintptr_t _objc_rootRetainCount(id object);
/* Adds a reference unless the object is deallocating, and says whether it did. */
MINIOBJC_API bool _objc_rootTryRetain(id object);
MINIOBJC_API bool _objc_rootIsDeallocating(id object);
/* Drops a reference. True if it was the last: the caller must then send -dealloc. */
MINIOBJC_API bool _objc_rootReleaseWasZero(id object);

/* Opens a pool on this thread and returns its token. */
MINIOBJC_API void *objc_autoreleasePoolPush(void);
/* Releases everything autoreleased on this thread since the token was made. A token may be popped
   again. A token from another thread aborts. What is left when a thread exits is released then. */
MINIOBJC_API void objc_autoreleasePoolPop(void *token);
/* Hands one reference to the innermost pool and returns `object`. */
MINIOBJC_API id objc_autorelease(id object);
MINIOBJC_API id objc_retainAutorelease(id object);
/* Lists the objects in this thread's pools on standard error, oldest first. For debuggers. */
MINIOBJC_API void _objc_autoreleasePoolPrint(void);

/* The return-value handshake. A function ends in a tail call to one of the first two, and its
   caller at once passes the result to one of the others: the object then skips the pool. */
MINIOBJC_API id objc_autoreleaseReturnValue(id object);
MINIOBJC_API id objc_retainAutoreleaseReturnValue(id object);
/* These two give the caller a reference. */
MINIOBJC_API id objc_retainAutoreleasedReturnValue(id object);
MINIOBJC_API id objc_claimAutoreleasedReturnValue(id object);
/* Gives the caller no reference: the object may be gone when this returns. */
MINIOBJC_API id objc_unsafeClaimAutoreleasedReturnValue(id object);

/* Makes uninitialised `*location` a weak reference. Stores and returns nil if `object` is
   deallocating or refuses weak references. Pair it with objc_destroyWeak. */
MINIOBJC_API id objc_initWeak(id *location, id object);
/* The same for a location that holds nil or a weak reference. */
MINIOBJC_API id objc_storeWeak(id *location, id object);
/* The same two. Only these give nil on Apple's systems, where the others abort. */
MINIOBJC_API id objc_initWeakOrNil(id *location, id object);
MINIOBJC_API id objc_storeWeakOrNil(id *location, id object);
/* The referent, with a reference for the caller; nil once it has begun to deallocate. */
MINIOBJC_API id objc_loadWeakRetained(id *location);
/* The same, autoreleased. */
MINIOBJC_API id objc_loadWeak(id *location);
/* Initialise `*to` from the weak reference `*from`. A move leaves nil behind. */
MINIOBJC_API void objc_copyWeak(id *to, id *from);
MINIOBJC_API void objc_moveWeak(id *to, id *from);
/* Ends a weak reference, so that its memory may be reused. */
MINIOBJC_API void objc_destroyWeak(id *location);

#include <objc/libobjc2.h>

#endif
