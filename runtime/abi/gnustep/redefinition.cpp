#include "abi/gnustep/redefinition.h"

#include "model/class_table.h"
#include "model/method.h"

#include <objc/developer.h>

namespace miniobjc::gnustep {
namespace {

constinit std::atomic<objc_developer_mode_np> developerMode = objc_developer_mode_user;

bool haveSameLayout(Class one, Class other) {
  const auto placeOf = [](const Unique<objc_ivar> &ivar) {
    return std::tie(ivar->name, ivar->types, ivar->offset);
  };
  return one->superclass == other->superclass &&
         std::ranges::equal(pairOf(one).ivars, pairOf(other).ivars, {}, placeOf, placeOf);
}

void copyMethods(Class from, Class to) {
  for (const UniqueMethod &method : from->record->methods.all())
    defineMethod(to, method->description.name, method->imp, method->description.types);
}

} // namespace

void Redefinitions::note(Class cls) {
  if (developerMode != objc_developer_mode_developer)
    return;
  if (Class old = findClassLocked(nameOf(cls)); old && pairOf(old).origin == Origin::Compiled) {
    unnameClass(old);
    oldAndNew_.emplace_back(old, cls);
  }
}

void Redefinitions::apply() {
  for (const auto &[old, cls] : oldAndNew_) {
    if (!pairOf(cls).linked)
      continue;
    realizeLocked(old);
    realizeLocked(cls);
    if (haveSameLayout(old, cls)) {
      copyMethods(cls, old);
      copyMethods(cls->isa, old->isa);
    }
  }
}

} // namespace miniobjc::gnustep

void objc_setDeveloperMode_np(objc_developer_mode_np mode) {
  miniobjc::gnustep::developerMode = mode;
}
