#include "language/constant_string.h"

#include "dispatch/send.h"
#include "language/built_in.h"
#include "model/ivar.h"

#include <bit>

namespace miniobjc {

constinit objc_class stringClass{};

namespace {

std::string_view textOf(id string) {
  const auto *literal = send<const StringLiteral *>(string, internSelector("_literal"));
  return {literal->bytes, literal->size};
}

// Calls `visit` with each UTF-16 unit until it returns false. Compilers emit valid UTF-8.
template <class Visit> void forEachUnit(std::string_view text, Visit visit) {
  for (size_t at = 0; at < text.size();) {
    const auto lead = static_cast<unsigned char>(text[at++]);
    const int ones = std::countl_one(lead);
    char32_t point = lead & (0x7f >> ones);
    for (int more = ones - 1; more > 0 && at < text.size(); --more)
      point = point << 6 | (text[at++] & 0x3f);
    const bool paired = point > 0xffff;
    if (paired && !visit(0xd7c0 + (point >> 10)))
      return;
    if (!visit(paired ? 0xdc00 | (point & 0x3ff) : point))
      return;
  }
}

size_t length(id self, SEL) {
  size_t count = 0;
  forEachUnit(textOf(self), [&](char32_t) { return ++count; });
  return count;
}

char16_t characterAtIndex(id self, SEL, size_t index) {
  size_t passed = 0;
  char32_t found = 0;
  forEachUnit(textOf(self), [&](char32_t unit) {
    found = unit;
    return passed++ < index;
  });
  if (passed <= index)
    fatal("-[NSConstantString characterAtIndex:]: index %zu is beyond length %zu", index, passed);
  return static_cast<char16_t>(found);
}

void describe(Class cls) {
  reserveInstanceSpace(cls, offsetof(StringLiteral, size) + sizeof(uint32_t), alignof(Class));
  Members members(cls);
  const auto itself = [](id self, SEL) { return self; };
  members.instance("_literal", "^v16@0:8", itself);
  members.instance("copyWithZone:", "@24@0:8^{_NSZone=}16", itself);
  members.instance("UTF8String", "r*16@0:8", [](id self, SEL) { return textOf(self).data(); });
  members.instance("length", "Q16@0:8", length);
  members.instance("characterAtIndex:", "S24@0:8Q16", characterAtIndex);
  members.instance("hash", "Q16@0:8", [](id self, SEL) { return Hash()(textOf(self)); });
  members.instance("isEqual:", "C24@0:8@16", [](id self, SEL, id other) -> BOOL {
    return inherits(classOf(other), &stringClass) && textOf(self) == textOf(other);
  });
}

} // namespace

void defineStringClass() {
  defineBuiltInClass(stringClass, {"NSConstantString", &rootClass, describe, ClassFlag::Uncounted});
}

} // namespace miniobjc
