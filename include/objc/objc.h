/* The basic types of Objective-C, and the few functions that every program needs. */
#ifndef MINIOBJC_OBJC_OBJC_H
#define MINIOBJC_OBJC_OBJC_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A GNUstep Base that GCC compiled has said so by the time that it includes this header. */
#if defined(__OBJC_GNUSTEP_RUNTIME_ABI__) && defined(GS_NONFRAGILE)
#if __OBJC_GNUSTEP_RUNTIME_ABI__ >= 20 && !GS_NONFRAGILE && !GS_MIXEDABI
#error                                                                                             \
    "GNUstep's ABI cannot use a Foundation that GCC compiled: use the flags of miniobjc-foundation"
#endif
#endif

#ifdef __cplusplus
#define MINIOBJC_EXTERN extern "C" __attribute__((visibility("default")))
#else
#define MINIOBJC_EXTERN extern __attribute__((visibility("default")))
#endif

/* Marks the runtime's functions. GCC can call them without the extra jump of a PLT entry. */
#ifdef __clang__
#define MINIOBJC_API MINIOBJC_EXTERN
#else
#define MINIOBJC_API MINIOBJC_EXTERN __attribute__((noplt))
#endif

/* Ownership as ARC sees it. These are empty in every other mode. */
#ifdef __has_feature
#if __has_feature(objc_arc)
#define MINIOBJC_ARC 1
#endif
#endif
#ifdef MINIOBJC_ARC
#define OBJC_RETURNS_RETAINED __attribute__((ns_returns_retained))
#define OBJC_UNRETAINED __unsafe_unretained
#define OBJC_ARC_UNAVAILABLE __attribute__((unavailable("ARC manages this itself")))
#else
#define OBJC_RETURNS_RETAINED
#define OBJC_UNRETAINED
#define OBJC_ARC_UNAVAILABLE
#endif

/* clang knows these in Objective-C. Headers that C shares with ARC code use them too. */
#if !defined(__OBJC__) || !defined(__clang__)
#ifndef __strong
#define __strong
#endif
#ifndef __unsafe_unretained
#define __unsafe_unretained
#endif
#ifndef __autoreleasing
#define __autoreleasing
#endif
#endif

#if defined(__OBJC__) && !defined(__clang__)
/* Source for GCC tests this to choose between this API and the one from before GCC 4.6. */
#define __GNU_LIBOBJC__ 20110608
@class Protocol;
#endif

#if defined(__OBJC__) && (defined(__clang__) || __GNUC__ >= 11)
#define OBJC_ROOT_CLASS __attribute__((objc_root_class))
#else
#define OBJC_ROOT_CLASS
#endif

/* Marks that source written for Apple's headers puts on its own declarations. */
#ifndef OBJC_EXTERN
#ifdef __cplusplus
#define OBJC_EXTERN extern "C"
#else
#define OBJC_EXTERN extern
#endif
#endif
#ifndef OBJC_VISIBLE
#define OBJC_VISIBLE __attribute__((visibility("default")))
#endif
#ifndef OBJC_EXPORT
#define OBJC_EXPORT OBJC_EXTERN OBJC_VISIBLE
#endif
#ifndef OBJC_IMPORT
#define OBJC_IMPORT extern
#endif
#ifndef OBJC_INLINE
#define OBJC_INLINE __inline
#endif
#ifdef __clang__
#define OBJC_DESIGNATED_INITIALIZER __attribute__((objc_designated_initializer))
#else
#define OBJC_DESIGNATED_INITIALIZER
#endif

/* A class or a metaclass. */
typedef struct objc_class *Class;

/* An object. Its first word is often a packed isa, not a pointer: use object_getClass. */
struct objc_object {
  Class isa;
};
typedef struct objc_object *id;

/* The name of a method. Compare selectors with sel_isEqual. */
typedef const struct objc_selector *SEL;

/* The function behind a method. Cast it to the method's real type before calling it. */
typedef id (*IMP)(id, SEL, ...);

/* Makes an IMP of any function without a warning about the cast. */
#define MINIOBJC_IMP(function) ((IMP)(void (*)(void))(function))

typedef unsigned char BOOL;
#if defined(__OBJC__) && defined(__clang__)
#define YES __objc_yes
#define NO __objc_no
#else
#define YES ((BOOL)1)
#define NO ((BOOL)0)
#endif

#if defined(__cplusplus) && __cplusplus >= 201103L
#define MINIOBJC_NULL nullptr
#else
#define MINIOBJC_NULL NULL
#endif
#ifndef nil
#define nil MINIOBJC_NULL
#endif
#ifndef Nil
#define Nil MINIOBJC_NULL
#endif

/* The one selector for `name`, which is copied. It lives for ever. NULL for a NULL name. */
MINIOBJC_API SEL sel_registerName(const char *name);
/* The same as sel_registerName. */
MINIOBJC_API SEL sel_getUid(const char *name);
/* The same, but NULL for a name that is not registered yet. */
MINIOBJC_API SEL sel_lookUpByName(const char *name);
/* The selector's name, which lives for ever; "<null selector>" for NULL. */
MINIOBJC_API const char *sel_getName(SEL selector);
/* Whether two selectors have the same name. Their types do not count. */
MINIOBJC_API BOOL sel_isEqual(SEL first, SEL second);
/* Whether `selector`, which must be NULL or point to readable memory, is a registered selector. */
MINIOBJC_API BOOL sel_isMapped(SEL selector);

/* The name of the object's class; "nil" for nil. */
MINIOBJC_API const char *object_getClassName(id object);
/* The extra bytes given to class_createInstance or objc_allocateClassPair. They start at
   class_getInstanceSize. NULL for nil and for tagged pointers. */
MINIOBJC_API void *object_getIndexedIvars(id object);

/* Casts between objects and untyped pointers, from before the language had bridged casts. Each
   returns its argument. Under ARC, objc_retainedObject takes over a reference. */
typedef const void *objc_objectptr_t;
MINIOBJC_API id objc_retainedObject(objc_objectptr_t pointer) OBJC_RETURNS_RETAINED;
MINIOBJC_API id objc_unretainedObject(objc_objectptr_t pointer);
MINIOBJC_API objc_objectptr_t objc_unretainedPointer(id object);

/* In libobjc2 this header is the whole API. */
#ifdef __OBJC_GNUSTEP_RUNTIME_ABI__
#include <objc/runtime.h>
#endif

#endif
