/* An interposer that counts a program's calls to objc_alloc.

     LD_PRELOAD=./libcount-allocs.so ./program */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <objc/runtime.h>
#include <stdatomic.h>
#include <stdio.h>

static atomic_long calls;

id objc_alloc(Class cls) {
  /* Found at the first call, which may come before this library's constructors. */
  static _Atomic(id(*)(Class)) next;
  if (!next)
    next = (id(*)(Class))dlsym(RTLD_NEXT, "objc_alloc");
  ++calls;
  return next(cls);
}

__attribute__((destructor)) static void report(void) {
  fprintf(stderr, "objc_alloc was called %ld times\n", (long)calls);
}
