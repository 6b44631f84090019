#include "model/property.h"

#include "model/class.h"

namespace miniobjc {
namespace {

objc_property_t findProperty(Class cls, const char *name) {
  for (; cls; cls = cls->superclass)
    if (objc_property_t property = findNamed(cls->record->properties, name))
      return property;
  return nullptr;
}

std::string_view attributesOf(objc_property_t property) {
  return property->attributes ? property->attributes : "";
}

} // namespace

void defineProperty(PropertyList &properties, const char *name, std::string_view attributes) {
  objc_property_t property = findNamed(properties, name);
  if (!property) {
    property =
        properties.emplace_back(std::allocate_shared<objc_property>(Allocator<char>())).get();
    property->nameCopy.reset(copyString(name));
    property->name = property->nameCopy.get();
  }
  property->attributesCopy.reset(copyString(attributes));
  property->attributes = property->attributesCopy.get();
}

} // namespace miniobjc

using namespace miniobjc;

objc_property_t class_getProperty(Class cls, const char *name) {
  if (!cls || !name)
    return nullptr;
  const ClassGuard guard(cls);
  return findProperty(cls, name);
}

objc_property_t *class_copyPropertyList(Class cls, unsigned *count) {
  if (!cls)
    return emptyList(count);
  const ClassGuard guard(cls);
  return copyMembers(cls->record->properties, count);
}

BOOL class_addProperty(Class cls, const char *name, const objc_property_attribute_t *attributes,
                       unsigned count) {
  if (!cls || !name)
    return NO;
  const ClassGuard guard(cls);
  if (findProperty(cls, name))
    return NO;
  defineProperty(cls->record->properties, name, joinAttributes(attributes, count));
  return YES;
}

void class_replaceProperty(Class cls, const char *name, const objc_property_attribute_t *attributes,
                           unsigned count) {
  if (!cls || !name)
    return;
  const ClassGuard guard(cls);
  defineProperty(cls->record->properties, name, joinAttributes(attributes, count));
}

const char *property_getName(objc_property_t property) {
  return property ? property->name : nullptr;
}

const char *property_getAttributes(objc_property_t property) {
  return property ? property->attributes : nullptr;
}

objc_property_attribute_t *property_copyAttributeList(objc_property_t property, unsigned *count) {
  if (!property)
    return emptyList(count);
  const Guard guard(*classesLock);
  const Vector<Attribute> attributes = splitAttributes(attributesOf(property));
  const size_t listSize = (attributes.size() + 1) * sizeof(objc_property_attribute_t);
  const size_t textSize = attributesOf(property).size() + 2 * attributes.size();
  void *block = attributes.empty() ? nullptr : calloc(1, listSize + textSize);
  if (!block)
    return emptyList(count);
  auto *list = static_cast<objc_property_attribute_t *>(block);
  char *next = static_cast<char *>(block) + listSize;
  const auto store = [&](std::string_view text) {
    return std::exchange(next, next + text.copy(next, text.size()) + 1);
  };
  for (size_t index = 0; index < attributes.size(); ++index)
    list[index] = {store(attributes[index].name), store(attributes[index].value)};
  if (count)
    *count = static_cast<unsigned>(attributes.size());
  return list;
}

char *property_copyAttributeValue(objc_property_t property, const char *name) {
  if (!property || !name)
    return nullptr;
  const Guard guard(*classesLock);
  for (const Attribute &attribute : splitAttributes(attributesOf(property)))
    if (attribute.name == name)
      return strndup(attribute.value.data(), attribute.value.size());
  return nullptr;
}
