/* What libobjc2 adds to Apple's API. <objc/runtime.h> includes this. */
#ifndef MINIOBJC_OBJC_LIBOBJC2_H
#define MINIOBJC_OBJC_LIBOBJC2_H

#include <objc/Availability.h>
#include <objc/runtime-deprecated.h>
#include <objc/slot.h>

#include <limits.h>
#include <sys/types.h>

/* Source tests these before it uses the rest, or objc_msgSend. GNUstep's configure scripts do so
   without naming an ABI. */
#if !defined(__OBJC__) || (defined(__clang__) && !defined(__NEXT_RUNTIME__))
#ifndef __GNUSTEP_RUNTIME__
#define __GNUSTEP_RUNTIME__
#endif
#define __GNUSTEP_MSGSEND__
#endif

struct objc_method;
#ifdef __OBJC__
@class Protocol;
#else
struct objc_protocol;
#endif

/* ---- Typed selectors. Dispatch ignores the types; a Foundation reads them to forward. ---- */

/* The selector for this name and encoding, both copied. NULL types give sel_registerName's. */
MINIOBJC_API SEL sel_registerTypedName_np(const char *name, const char *types);
/* NULL for a selector with no types. */
MINIOBJC_API const char *sel_getType_np(SEL selector);
/* Store at most `capacity` of the encodings that a name is known with, or a selector for each, and
   return how many there are. There is one if they differ only in qualifiers and offsets. */
MINIOBJC_API unsigned int sel_copyTypes_np(const char *name, const char **types,
                                           unsigned int capacity);
MINIOBJC_API unsigned int sel_copyTypedSelectors_np(const char *name, SEL *selectors,
                                                    unsigned int capacity);
/* The method's selector, with the method's types. */
MINIOBJC_API SEL method_getTypedSelector_np(struct objc_method *method);

/* The types of a protocol's method, with the names of classes and the signatures of blocks where
   the compiler recorded them. NULL if neither it nor one that it includes has the method. */
#ifdef __OBJC__
MINIOBJC_API const char *_protocol_getMethodTypeEncoding(Protocol *protocol, SEL selector,
                                                         BOOL required, BOOL instance);
#else
MINIOBJC_API const char *_protocol_getMethodTypeEncoding(struct objc_protocol *protocol,
                                                         SEL selector, BOOL required,
                                                         BOOL instance);
#endif

/* ---- Classes ---- */

/* Gives a class a further name, as @compatibility_alias does. NO if another class has it. */
MINIOBJC_API BOOL class_registerAlias_np(Class cls, const char *alias);
/* The class that has this name as an alias, or Nil. */
MINIOBJC_API Class alias_getClass(const char *alias);

/* Runs +initialize for the object's class, or for a class itself, unless that has been done. */
MINIOBJC_API void objc_send_initialize(id object);

/* The bits of a pointer that hold a tag. */
#define OBJC_SMALL_OBJECT_MASK 7
#define OBJC_SMALL_OBJECT_SHIFT 3
/* Makes `cls` the class of the pointers with this tag. NO if the tag is taken or not 1 to 7. */
MINIOBJC_API BOOL objc_registerSmallObjectClass_np(Class cls, uintptr_t tag);

/* Makes blocks inherit from a Foundation's root class. Only the first call does, and says YES. */
MINIOBJC_API BOOL objc_create_block_classes_as_subclasses_of(Class root);

/* ---- Methods of one object. They are in a subclass that object_getClass passes over, and that is
   freed with the object. Tagged pointers and objects that are never freed cannot have any. ---- */

/* As class_addMethod and class_replaceMethod. */
MINIOBJC_API BOOL object_addMethod_np(id object, SEL selector, IMP imp, const char *types);
MINIOBJC_API IMP object_replaceMethod_np(id object, SEL selector, IMP imp, const char *types);
/* A zeroed instance, which the caller owns. It retains `prototype` and inherits its own methods and
   its associated objects, present and future. An object that can have none is its own clone. */
MINIOBJC_API id object_clone_np(id prototype) OBJC_RETURNS_RETAINED;
/* What the object is a clone of, or nil. */
MINIOBJC_API id object_getPrototype_np(id object);

/* ---- Blocks ---- */

/* The encoding of the method that imp_implementationWithBlock makes of the block, for the caller to
   free(). NULL if it has no signature, or its first parameter is not an object. */
MINIOBJC_API char *block_copyIMPTypeEncoding_np(id block);

/* ---- Exceptions ---- */

/* Records whether Objective-C++ should match a clause against an object's class (1, the default) or
   against the static type it was thrown with (0), and returns the previous choice. clang throws
   every object as `id`, for which both choices use the object's class. */
MINIOBJC_API int objc_set_apple_compatible_objcxx_exceptions(int enabled);

/* ---- Counting, for the methods of a root class that has -_ARCCompliantRetainRelease. These never
   send -retain or -release. ---- */

MINIOBJC_API id objc_retain_fast_np(id object);
/* Sends -dealloc after the last release. */
MINIOBJC_API void objc_release_fast_np(id object);
/* YES after the last release: weak references are then nil, and the caller sends -dealloc. */
MINIOBJC_API BOOL objc_release_fast_no_destroy_np(id object);
/* 0 for a deallocating object. */
MINIOBJC_API size_t object_getRetainCount_np(id object);
/* Stores nil in the weak references to an object whose class counts references itself, and which is
   about to get -dealloc. NO, and no change, for a live object that the runtime counts. */
MINIOBJC_API BOOL objc_delete_weak_refs(id object);

/* How many releases the pools of this thread owe, in all or to one object. */
MINIOBJC_API unsigned long objc_arc_autorelease_count_np(void);
MINIOBJC_API unsigned long objc_arc_autorelease_count_for_object_np(id object);

#endif
