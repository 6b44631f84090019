/* The state of a for...in loop. It has a header of its own because Apple's <objc/NSObject.h> lacks
   it, so programs with no Foundation often declare it themselves. */
#ifndef MINIOBJC_OBJC_NSFASTENUMERATION_H
#define MINIOBJC_OBJC_NSFASTENUMERATION_H

#include <objc/objc.h>

/* What -countByEnumeratingWithState:objects:count: fills in. */
typedef struct {
  unsigned long state;
  OBJC_UNRETAINED id *itemsPtr;
  unsigned long *mutationsPtr;
  unsigned long extra[5];
} NSFastEnumerationState;

#endif
