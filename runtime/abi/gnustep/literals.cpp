#include "abi/gnustep/literals.h"

#include "language/built_in.h"
#include "language/constant_string.h"

namespace miniobjc::gnustep {
namespace {

constexpr unsigned tinyTag = 4;

// The text of every tiny string that was asked for it, and of every literal that was in UTF-16.
MINIOBJC_GLOBAL Immortal<Lock> textsLock(Rank::Leaf);
MINIOBJC_GLOBAL Immortal<FlatMap<const void *, StringLiteral *>> texts;

StringLiteral *keep(const void *string, const String &text) {
  auto *bytes = static_cast<char *>(
      memcpy(Allocator<char>().allocate(text.size() + 1), text.c_str(), text.size() + 1));
  return (*texts)[string] =
             make<StringLiteral>(&stringClass, bytes, static_cast<uint32_t>(text.size()));
}

// Seven bits a character from the top down, and the length above the tag.
const StringLiteral *expandTinyString(id self, SEL) {
  const Guard guard(*textsLock);
  if (const auto found = texts->find(self); found != texts->end())
    return found->second;
  const auto bits = reinterpret_cast<uintptr_t>(self);
  String text;
  for (size_t index = 0; index < std::min<size_t>(bits >> 3 & 15, 8); ++index)
    text.push_back(static_cast<char>(bits >> (57 - 7 * index) & 0x7f));
  return keep(self, text);
}

String toUtf8(std::u16string_view units) {
  String text;
  for (size_t at = 0; at < units.size(); ++at) {
    char32_t point = units[at];
    if ((point & 0xfc00) == 0xd800 && at + 1 < units.size())
      point = (point - 0xd7c0) << 10 | (units[++at] & 0x3ff);
    const int more = (point > 0x7f) + (point > 0x7ff) + (point > 0xffff);
    text.push_back(static_cast<char>((more ? 0xff80 >> more : 0) | point >> 6 * more));
    for (int left = more - 1; left >= 0; --left)
      text.push_back(static_cast<char>(0x80 | (point >> 6 * left & 0x3f)));
  }
  return text;
}

} // namespace

void adoptLiteral(StringData &string) {
  StringLiteral literal{&stringClass, static_cast<const char *>(string.data), string.size};
  if (string.encoding == StringData::Encoding::Utf16) {
    const Guard guard(*textsLock);
    literal = *keep(&string, toUtf8({static_cast<const char16_t *>(string.data), string.size / 2}));
  }
  new (&string) StringLiteral(literal);
}

void provideTinyStrings() {
  static constinit objc_class storage{};
  const auto describe = [](Class cls) {
    Members(cls).instance("_literal", "^v16@0:8", expandTinyString);
  };
  if (!miniobjc_taggedClasses[tinyTag] && !storage.has(ClassFlag::Adopted))
    miniobjc_taggedClasses[tinyTag] =
        defineBuiltInClass(storage, {"_NSTinyConstantString", &stringClass, describe});
}

} // namespace miniobjc::gnustep
