// The classes that several topics share.
#ifndef MINIOBJC_BENCH_CLASSES_H
#define MINIOBJC_BENCH_CLASSES_H

#include "harness/harness.h"
#include "roots/root.h"

// 16 bytes.
@interface Small : Root {
  long word;
}
- (void)ping;
@end

// The same, for objects that cross threads: a runtime may treat such a class differently from then
// on, which must not colour the other cases.
@interface Traveller : Root {
  long word;
}
@end

// An unregistered subclass with a new name, and a registered one `depth` levels below Small.
Class beginSubclass(Class superclass);
Class makeDescendant(long depth);

// A method that does nothing, and its types.
void doNothing(id self, SEL selector);
#define DO_NOTHING ((IMP)(void (*)(void))doNothing)
#define VOID_METHOD "v16@0:8"

#endif
