#include "isa/isa.h"

#include <miniobjc/isa.h>

using namespace miniobjc;

static_assert(MINIOBJC_TAG_MASK == TAG_MASK);

constinit std::atomic<Class> miniobjc::miniobjc_taggedClasses[TAG_MASK + 1]{};
// The name by which debuggers know it.
MINIOBJC_EXTERN std::atomic<Class> objc_debug_taggedpointer_classes[TAG_MASK + 1]
    __attribute__((alias("miniobjc_taggedClasses")));

uintptr_t miniobjc_isa_word(id object) { return hasIsa(object) ? isaOf(object).word() : 0; }

miniobjc_isa miniobjc_isa_decode(uintptr_t word) {
  const Isa isa(Isa(word).isPacked() ? word : 0);
  return {
      .cls = Isa(word).cls(),
      .packed = isa.isPacked(),
      .has_destructor = isa.hasAny(Isa::HasDestructor),
      .has_associations = isa.hasAny(Isa::HasAssociations),
      .weakly_referenced = isa.hasAny(Isa::WeaklyReferenced),
      .synchronized = isa.hasAny(Isa::Synchronized),
      .deallocating = isa.isDeallocating(),
      .has_side_count = isa.hasAny(Isa::HasSideCount),
      .inline_count = isa.count(),
      .owner = isa.isDeallocating() ? 0 : static_cast<unsigned>(isa.owner()),
  };
}
