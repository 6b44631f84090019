/* The threads, mutexes and conditions of GCC's runtime, on POSIX threads. The runtime works on any
   thread, however it was made. Functions that return an int give -1 for NULL and on failure. */
#ifndef MINIOBJC_OBJC_THR_H
#define MINIOBJC_OBJC_THR_H

#include <objc/objc.h>

/* ---- Threads ---- */

/* A pthread_t. */
typedef void *objc_thread_t;

/* Starts a detached thread that sends `selector` to `object` with `argument`, retaining neither.
   NULL on failure. */
MINIOBJC_API objc_thread_t objc_thread_detach(SEL selector, id object, id argument);
MINIOBJC_API objc_thread_t objc_thread_id(void);
MINIOBJC_API void objc_thread_yield(void);
/* Ends the calling thread, whose result is the address of __objc_thread_exit_status. */
MINIOBJC_API int objc_thread_exit(void);
MINIOBJC_EXTERN int __objc_thread_exit_status;

/* One pointer for each thread, NULL at first. The setter returns 0. */
MINIOBJC_API int objc_thread_set_data(void *value);
MINIOBJC_API void *objc_thread_get_data(void);

/* The calling thread's priority within its scheduling policy. The setter takes the nearest that the
   policy allows, which for Linux's default policy is always 0, and returns 0. */
#define OBJC_THREAD_LOW_PRIORITY 0
#define OBJC_THREAD_BACKGROUND_PRIORITY 1
#define OBJC_THREAD_INTERACTIVE_PRIORITY 2
MINIOBJC_API int objc_thread_set_priority(int priority);
MINIOBJC_API int objc_thread_get_priority(void);

/* Sets what the first thread from objc_thread_detach calls before its message, and returns the old
   callback. */
typedef void (*objc_thread_callback)(void);
MINIOBJC_API objc_thread_callback objc_set_thread_callback(objc_thread_callback callback);
/* Announces a thread that was made some other way: the program has threads already, so the callback
   will not be called. Its leaving changes nothing. */
MINIOBJC_API void objc_thread_add(void);
MINIOBJC_API void objc_thread_remove(void);
/* Returns 0: the functions above are ready as soon as the runtime is loaded. */
MINIOBJC_API int __objc_init_thread_system(void);

/* ---- Recursive mutexes ---- */

struct objc_mutex {
  volatile objc_thread_t owner; /* NULL while it is unlocked */
  volatile int depth;
  void *backend;
};
typedef struct objc_mutex *objc_mutex_t;

MINIOBJC_API objc_mutex_t objc_mutex_allocate(void);
/* These return how many times the caller then holds the mutex. objc_mutex_trylock fails if another
   thread holds it, and objc_mutex_unlock unless the caller does. */
MINIOBJC_API int objc_mutex_lock(objc_mutex_t mutex);
MINIOBJC_API int objc_mutex_trylock(objc_mutex_t mutex);
MINIOBJC_API int objc_mutex_unlock(objc_mutex_t mutex);
/* Locks the mutex, frees it, and returns what objc_mutex_lock did. */
MINIOBJC_API int objc_mutex_deallocate(objc_mutex_t mutex);

/* ---- Conditions. Success is 0. ---- */

struct objc_condition {
  void *backend;
};
typedef struct objc_condition *objc_condition_t;

MINIOBJC_API objc_condition_t objc_condition_allocate(void);
/* The caller must hold the mutex exactly once. It may wake for no reason. */
MINIOBJC_API int objc_condition_wait(objc_condition_t condition, objc_mutex_t mutex);
MINIOBJC_API int objc_condition_signal(objc_condition_t condition);
MINIOBJC_API int objc_condition_broadcast(objc_condition_t condition);
/* Wakes every waiter, then frees the condition. */
MINIOBJC_API int objc_condition_deallocate(objc_condition_t condition);

#endif
