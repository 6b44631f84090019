#include "object/home.h"

#include "model/images.h"
#include "object/counting.h"

namespace miniobjc {

constinit decltype(headerMarks) headerMarks;

namespace {
constinit AddressMap<std::atomic<bool>, sizeof(id), 30> mortalsInImages;
}

// What a compiler has put in an image is a literal, whatever its class.
bool isImmortal(id object) {
  // A Foundation marks dead objects with a word that is no class.
  Class cls = isaOf(object).cls();
  if (hasIsa(asObject(cls)) && (cls->has(ClassFlag::Uncounted) || cls->has(ClassFlag::Meta)))
    return true;
  const std::atomic<bool> *isMortal = mortalsInImages.find(object);
  return !(isMortal && *isMortal) && imageOf(object);
}

void makeMortal(id object) {
  if (imageOf(object))
    mortalsInImages[object] = true;
}

// The memory may have held another object, whose count must not become this one's.
void place(id object) {
  if (hasHeader(object))
    headerOf(object).count = 0;
  else if (sideCounts->mayHoldUnpacked(object))
    discardSideCount(object);
}

} // namespace miniobjc
