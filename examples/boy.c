/* The life of an object through the C API: a class made at run time, the four ways to allocate it,
   its sizes and its isa. boy.m is the same program in Objective-C. */
#include <miniobjc/isa.h>
#include <miniobjc/zone.h>
#include <objc/objc-arc.h>
#include <objc/runtime.h>
#include <stdio.h>

/* objc_msgSend is a trampoline, so a call casts it to the type of the method. */
static id send(id receiver, const char *selector) {
  return ((id(*)(id, SEL))objc_msgSend)(receiver, sel_registerName(selector));
}

static Class makeBoy(void) {
  Class boy = objc_allocateClassPair(objc_getClass("NSObject"), "Boy", 0);
  class_addIvar(boy, "name", sizeof(char *), 3, "*");
  class_addIvar(boy, "nickname", sizeof(char *), 3, "*");
  class_addIvar(boy, "height", sizeof(double), 3, "d");
  class_addIvar(boy, "age", sizeof(int), 2, "i");
  objc_registerClassPair(boy);
  return boy;
}

static void allocateFourWays(Class boy) {
  id allocated = objc_alloc(boy);
  id initialized = objc_alloc_init(boy);
  id zoned = objc_allocWithZone(boy);
  id fresh = objc_opt_new(boy);
  printf("alloc           %p\n", (void *)allocated);
  printf("alloc + init    %p\n", (void *)initialized);
  printf("allocWithZone:  %p\n", (void *)zoned);
  printf("new             %p\n", (void *)fresh);

  bool distinct = allocated != initialized && allocated != zoned && allocated != fresh &&
                  initialized != zoned && initialized != fresh && zoned != fresh;
  printf("the four objects are distinct: %s\n", distinct ? "yes" : "no");
  printf("init returns its receiver: %s\n\n", send(allocated, "init") == allocated ? "yes" : "no");

  objc_release(allocated);
  objc_release(initialized);
  objc_release(zoned);
  objc_release(fresh);
}

static void describe(id object) {
  printf("pointer size    %zu\n", sizeof(id));
  printf("instance size   %zu\n", class_getInstanceSize(object_getClass(object)));
  printf("allocated size  %zu, from the %s zone\n", miniobjc_allocated_size(object),
         miniobjc_object_zone(object)->name);

  uintptr_t word = miniobjc_isa_word(object);
  miniobjc_isa isa = miniobjc_isa_decode(word);
  printf("isa             0x%016lx: %s, class %s, count %u, %s destructor\n\n", word,
         isa.packed ? "packed" : "raw", class_getName(isa.cls), isa.inline_count,
         isa.has_destructor ? "a" : "no");
}

static id announcedAllocWithZone(Class cls, SEL selector, void *zone) {
  printf("+[%s %s] is honoured\n", class_getName(cls), sel_getName(selector));
  return _objc_rootAllocWithZone(cls, zone);
}

int main(void) {
  Class boy = makeBoy();
  allocateFourWays(boy);

  id object = objc_opt_new(boy);
  describe(object);
  objc_release(object);

  /* An override takes the class off the fast path at once. Class methods are the metaclass's. */
  class_addMethod(object_getClass((id)boy), sel_registerName("allocWithZone:"),
                  MINIOBJC_IMP(announcedAllocWithZone), "@@:^v");
  objc_release(objc_alloc(boy));
}
