#include "abi/gnu/typed_selectors.h"

#include "dispatch/forward.h"

namespace miniobjc::gnu {

void loadSelector(objc_selector &selector) {
  selector.key = internSelector(reinterpret_cast<const char *>(selector.key));
  markSelector(&selector);
  if (selector.types)
    internTypedSelector(selector.key, selector.types);
}

SEL registerTypedSelector(const char *name, const char *types) {
  if (!name || !types)
    return sel_registerName(name);
  const Selector *key = internSelector(name);
  SEL oldest = nullptr;
  // Past a few dozen encodings of one name, only the very same one is looked for.
  const TypedSelector *typed = key->typed;
  for (unsigned seen = 0; typed && seen < 32; ++seen, typed = typed->older)
    if (strcmp(typed->types, types) == 0 || haveSameTypes(typed->types, types))
      oldest = typed;
  return oldest && !typed ? oldest : internTypedSelector(key, types);
}

Vector<SEL> typedSelectorsNamed(const char *name) {
  Vector<SEL> found;
  if (!name)
    return found;
  const Selector *key = internSelector(name);
  for (const TypedSelector *typed = key->typed; typed; typed = typed->older)
    found.push_back(typed);
  std::ranges::reverse(found);
  if (found.size() > 1 && presumedTypes(key))
    found.resize(1);
  return found;
}

} // namespace miniobjc::gnu
