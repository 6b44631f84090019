#include "language/constant_string.h"

#include "dispatch/send.h"
#include "language/built_in.h"
#include "model/ivar.h"

#include <objc/objc-arc.h>

#include <bit>

namespace miniobjc {

constinit objc_class stringClass{};

namespace {

using Units = Vector<char16_t>;

// The UTF-16 form of each literal that was asked for it, so that indexing takes constant time.
MINIOBJC_GLOBAL Immortal<Lock> decodedLock(Rank::Leaf);
MINIOBJC_GLOBAL Immortal<FlatMap<id, Unique<Units>>> decoded;

std::string_view textOf(id string) {
  const auto *literal = send<const StringLiteral *>(string, Known::Literal);
  return {literal->bytes, literal->size};
}

// Compilers emit valid UTF-8.
Units decode(std::string_view text) {
  Units units;
  for (size_t at = 0; at < text.size();) {
    const auto lead = static_cast<unsigned char>(text[at++]);
    const int ones = std::countl_one(lead);
    char32_t point = lead & (0x7f >> ones);
    for (int more = ones - 1; more > 0 && at < text.size(); --more)
      point = point << 6 | (text[at++] & 0x3f);
    const bool paired = point > 0xffff;
    if (paired)
      units.push_back(static_cast<char16_t>(0xd7c0 + (point >> 10)));
    units.push_back(static_cast<char16_t>(paired ? 0xdc00 | (point & 0x3ff) : point));
  }
  return units;
}

const Units &unitsOf(id string) {
  std::unique_lock held(*decodedLock);
  if (const auto found = decoded->find(string); found != decoded->end())
    return *found->second;
  held.unlock();
  Unique<Units> units(make<Units>(decode(textOf(string))));
  held.lock();
  return *decoded->try_emplace(string, std::move(units)).first->second;
}

size_t length(id self, SEL) { return unitsOf(self).size(); }

char16_t characterAtIndex(id self, SEL, size_t index) {
  const Units &units = unitsOf(self);
  if (index >= units.size())
    fatal("-[NSConstantString characterAtIndex:]: index %zu is beyond length %zu", index,
          units.size());
  return units[index];
}

void describe(Class cls) {
  reserveInstanceSpace(cls, offsetof(StringLiteral, size) + sizeof(uint32_t), alignof(Class));
  Members members(cls);
  const auto itself = [](id self, SEL) { return self; };
  members.instance("_literal", "^v16@0:8", itself);
  members.instance("description", "@16@0:8", itself);
  members.instance("copyWithZone:", "@24@0:8^{_NSZone=}16",
                   [](id self, SEL) { return _objc_rootRetain(self); });
  members.instance("UTF8String", "r*16@0:8", [](id self, SEL) { return textOf(self).data(); });
  members.instance("length", "Q16@0:8", length);
  members.instance("characterAtIndex:", "S24@0:8Q16", characterAtIndex);
  members.instance("hash", "Q16@0:8", [](id self, SEL) { return Hash()(textOf(self)); });
  members.instance("isEqual:", "C24@0:8@16", [](id self, SEL, id other) -> BOOL {
    return inherits(classOf(other), &stringClass) && textOf(self) == textOf(other);
  });
}

// A string that is made at run time is counted, and has its text in its extra bytes.
constinit objc_class madeStringClass{};

void describeMadeString(Class cls) {
  cls->clear(ClassFlag::Uncounted);
  Members(cls).instance(".cxx_destruct", "v16@0:8", [](id self, SEL) {
    const Guard guard(*decodedLock);
    decoded->erase(self);
  });
}

} // namespace

id makeString(const char *text) {
  SEL factory = internSelector("stringWithUTF8String:");
  if (id foundations = asObject(objc_lookUpClass("NSString"));
      class_respondsToSelector(classOf(foundations), factory))
    return send(foundations, factory, text);
  const size_t size = strlen(text);
  id string = class_createInstance(&madeStringClass, size + 1);
  if (auto *literal = reinterpret_cast<StringLiteral *>(string)) {
    literal->bytes = static_cast<char *>(memcpy(object_getIndexedIvars(string), text, size + 1));
    literal->size = static_cast<uint32_t>(size);
  }
  return objc_autorelease(string);
}

void defineStringClass() {
  defineBuiltInClass(stringClass, {"NSConstantString", &rootClass, describe, ClassFlag::Uncounted});
  defineBuiltInClass(madeStringClass, {"_NSRuntimeString", &stringClass, describeMadeString});
}

} // namespace miniobjc
