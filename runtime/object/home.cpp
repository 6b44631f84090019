#include "object/home.h"

#include "model/images.h"
#include "object/counting.h"

namespace miniobjc {

constinit decltype(marks) marks;

// What a compiler has put in an image is a literal, whatever its class.
bool isImmortal(id object) {
  // A Foundation marks dead objects with a word that is no class.
  Class cls = isaOf(object).cls();
  return (hasIsa(asObject(cls)) && cls->has(ClassFlag::Uncounted)) ||
         (imageOf(object) && !isMarked(object, Mark::PlacedInImage));
}

// The memory may have held another object, whose count must not become this one's.
void place(id object) {
  if (isMarked(object, Mark::HasHeader))
    headerOf(object).count = 0;
  else if (imageOf(object))
    marks[object] |= bitFor(object, Mark::PlacedInImage);
  discardSideCount(object);
}

} // namespace miniobjc
