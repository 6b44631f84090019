/* The linkage macros that code written for GCC's runtime expects. */
#ifndef MINIOBJC_OBJC_OBJC_DECLS_H
#define MINIOBJC_OBJC_OBJC_DECLS_H

#include <objc/objc.h>

#define objc_EXPORT extern
#define objc_DECLARE

#endif
