// Declared properties and their attribute strings.
#pragma once

#include "model/members.h"

namespace miniobjc {

// Adds a property, or gives new attributes to the one of that name. Needs classesLock.
void defineProperty(PropertyList &properties, const char *name, std::string_view attributes);

String joinAttributes(const objc_property_attribute_t *attributes, unsigned count);

struct Attribute {
  std::string_view name, value;
};
// Accepts any text: what is malformed becomes part of a value.
Vector<Attribute> splitAttributes(std::string_view text);

} // namespace miniobjc
