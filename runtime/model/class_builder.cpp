// Classes made at run time.
#include "model/class_table.h"
#include "model/method.h"
#include "model/overrides.h"

namespace miniobjc {
namespace {

// One block holds the class and the metaclass, each with its extra bytes, and then the name.
Class allocatePair(Class superclass, const char *name, size_t extraBytes) {
  if (extraBytes > UINT32_MAX || findClassLocked(name))
    return nullptr;
  const size_t structSize = roundUp(sizeof(objc_class) + extraBytes, 16);
  const size_t nameSize = strlen(name) + 1;
  auto *block = static_cast<char *>(calloc(1, 2 * structSize + nameSize));
  if (!block)
    return nullptr;
  auto *cls = new (block) objc_class{};
  auto *meta = new (block + structSize) objc_class{};
  name = static_cast<char *>(memcpy(block + 2 * structSize, name, nameSize));
  adoptClass(cls, meta, name, Origin::Dynamic);
  linkClass(cls, superclass);
  realizeLocked(cls);
  return cls;
}

void registerPair(Class cls) {
  if (std::exchange(pairOf(cls).registered, true))
    return;
  updateFlags(cls);
  nameClass(cls);
}

} // namespace
} // namespace miniobjc

using namespace miniobjc;

Class objc_allocateClassPair(Class superclass, const char *name, size_t extraBytes) {
  if (!name || class_isMetaClass(superclass))
    return nullptr;
  const Guard guard(*classesLock);
  if (superclass && !(pairOf(superclass).registered && pairOf(superclass).linked))
    return nullptr;
  return allocatePair(superclass, name, extraBytes);
}

void objc_registerClassPair(Class cls) {
  if (!cls)
    return;
  const Guard guard(*classesLock);
  registerPair(instanceClassOf(cls));
}

Class objc_duplicateClass(Class original, const char *name, size_t extraBytes) {
  if (!original || !name || class_isMetaClass(original))
    return nullptr;
  const ClassGuard guard(original);
  ClassPair &from = pairOf(original);
  Class copy = from.registered ? allocatePair(original->superclass, name, extraBytes) : nullptr;
  if (!copy)
    return nullptr;
  ClassPair &to = pairOf(copy);
  from.duplicated = true;
  to.original = from.original ? from.original : original;
  to.dialect = from.dialect;
  to.usedSize = from.usedSize;
  to.alignment = from.alignment;
  to.protocols = from.protocols;
  for (const Unique<objc_ivar> &ivar : from.ivars)
    to.ivars.emplace_back(make<objc_ivar>(*ivar));
  copy->record->version = original->record->version;
  copy->record->properties = original->record->properties;
  for (const UniqueMethod &method : original->record->methods.all())
    defineMethod(copy, method->description.name, method->imp, method->description.types);
  copy->isa = original->isa.load();
  registerPair(copy);
  return copy;
}
