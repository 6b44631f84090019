/* The recursive lock behind @synchronized. It takes no memory while nobody holds it. */
#ifndef MINIOBJC_OBJC_OBJC_SYNC_H
#define MINIOBJC_OBJC_OBJC_SYNC_H

#include <objc/objc.h>

enum { OBJC_SYNC_SUCCESS = 0, OBJC_SYNC_NOT_OWNING_THREAD_ERROR = -1 };
/* GCC's header has these too. Nothing returns them. */
enum { OBJC_SYNC_TIMED_OUT = -2, OBJC_SYNC_NOT_INITIALIZED = -3 };

/* Waits for the object's lock and takes it. Does nothing for nil. Returns OBJC_SYNC_SUCCESS. Any
   address or number may stand for an object. Where the default zone is the system's, one above
   32 MB must be readable. */
MINIOBJC_API int objc_sync_enter(id object);
/* The same, but returns NO at once if another thread holds the lock. */
MINIOBJC_API BOOL objc_sync_try_enter(id object);
/* Undoes one objc_sync_enter. OBJC_SYNC_NOT_OWNING_THREAD_ERROR if this thread made none. */
MINIOBJC_API int objc_sync_exit(id object);

#endif
