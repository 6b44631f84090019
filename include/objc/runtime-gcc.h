/* What GCC's runtime has beyond Apple's. <objc/runtime.h> includes this. */
#ifndef MINIOBJC_OBJC_RUNTIME_GCC_H
#define MINIOBJC_OBJC_RUNTIME_GCC_H

#include <objc/objc.h>

struct objc_category;

/* The selector for a name and an encoding, both of which are copied. It equals every other selector
   of that name under sel_isEqual. Encodings that differ only in qualifiers and frame offsets give
   the same one, and NULL `types` give the plain selector. */
MINIOBJC_API SEL sel_registerTypedName(const char *name, const char *types);
/* The encoding that this selector carries; NULL for a plain one. */
MINIOBJC_API const char *sel_getTypeEncoding(SEL selector);
/* The typed selector with this name; NULL if there is none, or several that conflict. */
MINIOBJC_API SEL sel_getTypedSelector(const char *name);
/* The typed selectors with this name, then the plain one. The list ends in NULL and is the caller's
   to free(). NULL for a NULL name. `count` may be NULL. */
MINIOBJC_API SEL *sel_copyTypedSelectorList(const char *name, unsigned int *count);

/* Sets what objc_getClass asks for a class that is not registered, and returns the old handler. It
   is _objc_lookup_class of <objc/hooks.h>: set it before other threads use the runtime. */
typedef Class (*objc_get_unknown_class_handler)(const char *name);
MINIOBJC_API objc_get_unknown_class_handler
objc_setGetUnknownClassHandler(objc_get_unknown_class_handler handler);

/* Told of each class (with NULL) and each category as it is loaded, before its +load. */
MINIOBJC_EXTERN void (*_objc_load_callback)(Class cls, struct objc_category *category);

/* malloc and its kin, but running out of memory aborts. objc_atomic_malloc is objc_malloc. */
MINIOBJC_API void *objc_malloc(size_t size);
MINIOBJC_API void *objc_atomic_malloc(size_t size);
MINIOBJC_API void *objc_calloc(size_t count, size_t size);
MINIOBJC_API void *objc_realloc(void *memory, size_t size);
MINIOBJC_API void objc_free(void *memory);

/* Hides an ivar from the garbage collector. There is none, so every ivar is hidden already. */
MINIOBJC_API void class_ivar_set_gcinvisible(Class cls, const char *name, BOOL invisible);

#endif
