// Associated objects.
#pragma once

#include "base/small_map.h"
#include "object/side_table.h"

#include <objc/runtime.h>

namespace miniobjc {

struct Association {
  id value = nullptr;
  objc_AssociationPolicy policy = OBJC_ASSOCIATION_ASSIGN;
};

using AssociationTable =
    SideTable<SmallMap<const void *, Association>, Rank::Associations, Isa::HasAssociations>;
[[gnu::visibility("hidden")]] extern Immortal<AssociationTable> associations;

// Removes a dying object's associations, and those that their values add as they die.
void discardAssociations(id object);

} // namespace miniobjc
