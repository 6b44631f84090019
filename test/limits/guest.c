/* Uses the runtime at every odd moment of a process's life, and prints what it saw. guest.py runs
   it in several surroundings. With an argument, it then allocates until memory runs out. */
#include <objc/objc-arc.h>
#include <objc/objc-sync.h>
#include <objc/runtime.h>

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/auxv.h>

static int births, deaths;

static void deallocate(id self, __attribute__((unused)) SEL selector) {
  ++deaths;
  _objc_rootDealloc(self);
}

static Class guest_class(void) {
  Class cls = objc_getClass("Guest");
  if (!cls) {
    cls = objc_allocateClassPair(objc_getClass("NSObject"), "Guest", 0);
    class_addMethod(cls, sel_registerName("dealloc"), MINIOBJC_IMP(deallocate), "v@:");
    objc_registerClassPair(cls);
  }
  return cls;
}

static id make(void) {
  ++births;
  return objc_alloc_init(guest_class());
}

static void work(const char *moment) {
  void *pool = objc_autoreleasePoolPush();
  id object = objc_autorelease(make()), weak = nil;
  objc_initWeak(&weak, object);
  objc_setAssociatedObject(object, &weak, objc_autorelease(make()), OBJC_ASSOCIATION_RETAIN);
  objc_sync_enter(object);
  objc_sync_exit(object);
  objc_autoreleasePoolPop(pool);
  printf("%s: %d alive%s\n", moment, births - deaths, weak ? ", and a weak reference" : "");
}

static void at_exit(void) { work("atexit"); }

__attribute__((constructor(101))) static void construct(void) {
  work("constructor");
  atexit(at_exit);
}

__attribute__((destructor(101))) static void destruct(void) { work("destructor"); }

static pthread_key_t key;

/* Each round comes after the runtime's own destructors, and leaves them more to do. */
static void end_thread(void *rounds) {
  work("thread exit");
  objc_autorelease(make());
  pthread_setspecific(key, (void *)((uintptr_t)rounds - 1));
}

static void *run_thread(void *works) {
  if (works)
    objc_autorelease(make());
  pthread_setspecific(key, (void *)2);
  return NULL;
}

int main(int count, __attribute__((unused)) char **arguments) {
  pthread_key_create(&key, end_thread);
  for (uintptr_t works = 0; works < 2; ++works) {
    pthread_t thread;
    if (pthread_create(&thread, NULL, run_thread, (void *)works) != 0)
      return EXIT_FAILURE;
    pthread_join(thread, NULL);
  }
  if (count > 1) {
    /* Each holds the one before. */
    id newest = nil;
    for (id next; (next = class_createInstance(objc_getClass("NSObject"), 4000)); newest = next)
      *(id *)object_getIndexedIvars(next) = newest;
    for (id older; newest; newest = older) {
      older = *(id *)object_getIndexedIvars(newest);
      objc_release(newest);
    }
    work("after running out");
  }
  printf("secure: %lu\n", getauxval(AT_SECURE));
  return EXIT_SUCCESS;
}
