/* The class of @protocol expressions, for source that adds categories to it. The GNU runtimes
   declare it below Object; at run time its superclass is NSObject, which has Object's methods. */
#ifndef MINIOBJC_OBJC_PROTOCOL_H
#define MINIOBJC_OBJC_PROTOCOL_H

#include <objc/Object.h>

#ifdef __OBJC__
@interface Protocol : Object
@end
#endif

#endif
