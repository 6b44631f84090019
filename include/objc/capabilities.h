/* libobjc2's feature test. Source takes a defined name to mean that the runtime can be asked. */
#ifndef MINIOBJC_OBJC_CAPABILITIES_H
#define MINIOBJC_OBJC_CAPABILITIES_H

#include <objc/Availability.h>
#include <objc/objc.h>

/* Present. */
#define OBJC_CAP_EXCEPTIONS 0
#define OBJC_CAP_SYNCRONIZE 1
#define OBJC_CAP_PROPERTIES 2
#define OBJC_CAP_PROPERTY_INTROSPECTION 3
#define OBJC_CAP_OPTIONAL_PROTOCOLS 4
#define OBJC_CAP_NONFRAGILE_IVARS 5
#define OBJC_DEVELOPER_MODE 8
#define OBJC_UNIFIED_EXCEPTION_MODEL 9
#define OBJC_CAP_REGISTERED_COMPATIBILITY_ALIASES 10
#define OBJC_CAP_ARC 11
#define OBJC_CAP_ASSOCIATED_REFERENCES 13
#define OBJC_CAP_SMALL_OBJECTS 14
#define OBJC_CAP_PROTOTYPES 15
#define OBJC_ARC_AUTORELEASE_DEBUG 16

/* Absent. */
#define OBJC_CAP_TYPE_DEPENDENT_DISPATCH 6
#define OBJC_CAP_LOW_MEMORY 7
#define OBJC_CAP_GARBAGE_COLLECTION 12
#define OBJC_CAP_TRACING 17

/* 1 if the capability is present; 0 if it is absent or unknown. */
MINIOBJC_API int objc_test_capability(int capability);

/* At file scope, with <stdio.h> and <stdlib.h>: ends the program at start-up unless it is present.
 */
#define OBJC_REQUIRE_CAPABILITY(capability)                                                        \
  __attribute__((constructor)) static void miniobjc_require_##capability(void) {                   \
    if (!objc_test_capability(capability)) {                                                       \
      fputs("objc: this program needs " #capability ", which the runtime lacks\n", stderr);        \
      exit(1);                                                                                     \
    }                                                                                              \
  }

#endif
