/* The integer types of NSObject's methods. */
#ifndef MINIOBJC_OBJC_NSOBJCRUNTIME_H
#define MINIOBJC_OBJC_NSOBJCRUNTIME_H

#include <limits.h>
#include <objc/objc.h>

/* Foundations test this before they declare the same. */
#ifndef NSINTEGER_DEFINED
#define NSINTEGER_DEFINED 1
typedef long NSInteger;
typedef unsigned long NSUInteger;
#define NSIntegerMin LONG_MIN
#define NSIntegerMax LONG_MAX
#define NSUIntegerMax ULONG_MAX
#endif

#ifndef NS_DESIGNATED_INITIALIZER
#define NS_DESIGNATED_INITIALIZER OBJC_DESIGNATED_INITIALIZER
#endif

#endif
