// In GCC's runtime these two abort for a class that is missing. In libobjc2 they return Nil.
#include <objc/runtime-deprecated.h>
#include <objc/runtime.h>

Class objc_get_class(const char *name) { return objc_getClass(name); }
Class objc_get_meta_class(const char *name) { return objc_getMetaClass(name); }
