#include "language/built_in.h"

#include "model/class_table.h"
#include "model/method.h"

namespace miniobjc {

void Members::add(Class cls, const char *name, const char *types, IMP imp) {
  const Selector *key = internSelector(name);
  cls->record->overrides.builtIn |= asKnownSet(key);
  defineMethod(cls, key, imp, types);
}

Class defineBuiltInClass(objc_class &storage, const BuiltInClass &source) {
  Class cls = &storage;
  ClassPair &pair = adoptClass(cls, make<objc_class>(), source.name, Origin::BuiltIn);
  pair.describe = source.describe;
  pair.loaded = true;
  cls->set(source.flags);
  linkClass(cls, source.superclass);
  nameClass(cls);
  return cls;
}

} // namespace miniobjc
