/* Older names from the GNU runtimes. New code uses <objc/runtime.h>. */
#ifndef MINIOBJC_OBJC_RUNTIME_DEPRECATED_H
#define MINIOBJC_OBJC_RUNTIME_DEPRECATED_H

#include <objc/objc.h>

/* objc_getRequiredClass, and that class's metaclass. */
MINIOBJC_API Class objc_get_class(const char *name);
MINIOBJC_API Class objc_get_meta_class(const char *name);
/* objc_getClass. */
MINIOBJC_API Class objc_lookup_class(const char *name);
/* Each registered class in turn, then Nil. `*state` starts as NULL, and holds memory until then. */
MINIOBJC_API Class objc_next_class(void **state);

#endif
