// Reading, writing and copying the ivars of an object, as their ownership asks.
#include "model/encoding.h"
#include "object/alloc.h"

#include <objc/objc-arc.h>

namespace miniobjc {
namespace {

using Ownership = objc_ivar::Ownership;

id *slotOf(id object, Ivar ivar) {
  return reinterpret_cast<id *>(reinterpret_cast<char *>(object) + ivar->offset);
}

void setIvar(id object, Ivar ivar, id value, Ownership ifUnknown) {
  if (!hasIsa(object) || !ivar)
    return;
  const Ownership ownership = ivar->ownership == Ownership::Unknown ? ifUnknown : ivar->ownership;
  if (ownership == Ownership::Weak)
    objc_storeWeak(slotOf(object, ivar), value);
  else if (ownership == Ownership::Strong)
    objc_storeStrong(slotOf(object, ivar), value);
  else // By name, this also reaches ivars that are smaller than a pointer.
    memcpy(static_cast<void *>(slotOf(object, ivar)), static_cast<void *>(&value),
           std::min<size_t>(ivar->size, sizeof(id)));
}

Ivar findIvar(id object, const char *name) {
  return hasIsa(object) ? class_getInstanceVariable(classOf(object), name) : nullptr;
}

Ivar setNamedIvar(id object, const char *name, void *value, Ownership ifUnknown) {
  Ivar ivar = findIvar(object, name);
  if (!ivar || !dialectOf(classOf(object)).ivarsGoByAddress)
    setIvar(object, ivar, static_cast<id>(value), ifUnknown);
  else if (value && ivar->types.starts_with('@'))
    setIvar(object, ivar, *static_cast<id *>(value), ifUnknown);
  else if (value)
    memcpy(static_cast<void *>(slotOf(object, ivar)), value, ivar->size);
  return ivar;
}

bool hasObjectIn(const Type &type) {
  if (type.kind == Type::Kind::Array)
    return hasObjectIn(parseType(type.inner));
  if (!type.isRecord())
    return type.isObject();
  MemberCursor members = MemberCursor::of(type);
  for (Member member; members.next(member);)
    if (hasObjectIn(member.type))
      return true;
  return false;
}

// Only Apple's ABI says which of the objects in a struct are owned.
bool hidesOwnership(const objc_ivar &ivar) {
  if (ivar.ownership != Ownership::Unknown || !ivar.words.empty() ||
      ivar.types.find('{') == String::npos)
    return false;
  const Type type = parseType(ivar.types.c_str());
  return type.isWellFormed() && hasObjectIn(type);
}

// A class's destructor may release such objects, or not.
bool canCopyIvars(Class cls) {
  for (; cls && cls->has(ClassFlag::HasDestructor); cls = cls->superclass) {
    if (!pairOf(cls).destructor)
      continue;
    for (const Unique<objc_ivar> &ivar : pairOf(cls).ivars)
      if (hidesOwnership(*ivar)) {
        warn("object_copy: class %s does not say which objects its ivar %s owns", nameOf(cls),
             ivar->name.c_str());
        return false;
      }
  }
  return true;
}

void ownCopiedIvar(id copy, id original, Ivar ivar) {
  for (size_t index = 0; index < ivar->wordCount(); ++index) {
    const Ownership ownership = ivar->ownershipOfWord(index);
    if (ownership == Ownership::Strong)
      objc_retain(slotOf(copy, ivar)[index]);
    else if (ownership == Ownership::Weak)
      objc_copyWeak(slotOf(copy, ivar) + index, slotOf(original, ivar) + index);
  }
}

} // namespace
} // namespace miniobjc

using namespace miniobjc;

id object_getIvar(id object, Ivar ivar) {
  if (!hasIsa(object) || !ivar)
    return nullptr;
  if (ivar->ownership == Ownership::Weak)
    return objc_loadWeak(slotOf(object, ivar));
  if (ivar->offset == 0)
    return asObject(classOf(object));
  id value = nullptr;
  memcpy(static_cast<void *>(&value), static_cast<void *>(slotOf(object, ivar)),
         std::min<size_t>(ivar->size, sizeof(id)));
  return value;
}

void object_setIvar(id object, Ivar ivar, id value) {
  setIvar(object, ivar, value, Ownership::Unretained);
}

void object_setIvarWithStrongDefault(id object, Ivar ivar, id value) {
  setIvar(object, ivar, value, Ownership::Strong);
}

Ivar object_getInstanceVariable(id object, const char *name, void **value) {
  Ivar ivar = findIvar(object, name);
  if (value)
    *value = ivar && dialectOf(classOf(object)).ivarsGoByAddress
                 ? static_cast<void *>(slotOf(object, ivar))
                 : object_getIvar(object, ivar);
  return ivar;
}

Ivar object_setInstanceVariable(id object, const char *name, void *value) {
  return setNamedIvar(object, name, value, Ownership::Unretained);
}

Ivar object_setInstanceVariableWithStrongDefault(id object, const char *name, void *value) {
  return setNamedIvar(object, name, value, Ownership::Strong);
}

id object_copy(id object, size_t extraBytes) {
  if (Class cls = classOf(object);
      cls && extraBytes >= instanceSizeOf(realized(cls)) && dialectOf(cls).copiesTakeWholeSize)
    extraBytes -= instanceSizeOf(cls);
  return object_copyFromZone(object, extraBytes, nullptr);
}

id object_copyFromZone(id object, size_t extraBytes, void *zone) {
  if (!hasIsa(object))
    return object;
  Class cls = object_getClass(object);
  if (!cls || !canCopyIvars(realized(cls)))
    return nullptr;
  id copy = allocateForCopy(cls, extraBytes, static_cast<miniobjc_zone *>(zone));
  if (!copy)
    return nullptr;
  memcpy(copy + 1, object + 1, instanceSizeOf(cls) + extraBytes - sizeof(objc_object));
  for (; cls; cls = cls->superclass)
    for (const Unique<objc_ivar> &ivar : pairOf(cls).ivars)
      ownCopiedIvar(copy, object, ivar.get());
  return copy;
}
