/* The root class of the GNU runtimes. It can neither allocate nor count: new code uses NSObject. */
#ifndef MINIOBJC_OBJC_OBJECT_H
#define MINIOBJC_OBJC_OBJECT_H

#include <objc/runtime.h>

#ifdef __OBJC__
OBJC_ROOT_CLASS
@interface Object {
  Class isa;
}
- (Class)class;
/* Compares addresses. */
- (BOOL)isEqual:(id)other;
@end
#endif

#endif
