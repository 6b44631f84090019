/* Shorthand for making classes and sending messages from C. */
#ifndef MINIOBJC_TEST_OBJECTS_H
#define MINIOBJC_TEST_OBJECTS_H

#include "events.h"

#include <objc/objc-arc.h>
#include <objc/runtime.h>

#define NAMED(name) sel_registerName(name)
#define SEND(Result, receiver, name) ((Result(*)(id, SEL))objc_msgSend)((id)(receiver), NAMED(name))
#define SEND_WITH(Result, receiver, name, argument)                                                \
  ((Result(*)(id, SEL, __typeof__(argument)))objc_msgSend)((id)(receiver), NAMED(name), argument)

/* The parameters of a method that needs neither. */
#define IGNORED __attribute__((unused))
#define METHOD id self IGNORED, SEL selector IGNORED

#define ADD_METHOD(cls, name, function)                                                            \
  CHECK(class_addMethod(cls, NAMED(name), MINIOBJC_IMP(function), NULL))
#define ADD_CLASS_METHOD(cls, name, function) ADD_METHOD(meta_of(cls), name, function)

static inline Class meta_of(Class cls) { return object_getClass((id)cls); }
static inline Class nsobject(void) { return objc_getRequiredClass("NSObject"); }

static inline Class begin_class(Class superclass, const char *name) {
  Class cls = objc_allocateClassPair(superclass, name, 0);
  CHECK(cls);
  return cls;
}

static inline Class make_class(Class superclass, const char *name) {
  Class cls = begin_class(superclass, name);
  objc_registerClassPair(cls);
  return cls;
}

static inline void log_and_deallocate(METHOD) {
  log_event("dealloc");
  _objc_rootDealloc(self);
}

/* A subclass of NSObject that logs "dealloc". */
static inline Class mortal_class(void) {
  Class cls = objc_getClass("Mortal");
  if (!cls) {
    cls = make_class(nsobject(), "Mortal");
    ADD_METHOD(cls, "dealloc", log_and_deallocate);
  }
  return cls;
}

static inline id new_mortal(void) { return objc_alloc_init(mortal_class()); }

#endif
