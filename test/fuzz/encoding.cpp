// Any text is parsed within its bounds, and what the parser says of it is consistent.
#include "ffi/convention.h"

#include <cstdlib>
#include <string>

using namespace miniobjc;

namespace {

void require(bool holds) {
  if (!holds)
    abort();
}

void check(const Type &type, const std::string &text) {
  require(text.data() <= type.start && type.start <= type.code && type.code <= type.end &&
          type.end <= text.data() + text.size());
  if (!type.hasLayout())
    return;
  require(type.size <= maxTypeSize && (type.alignment & (type.alignment - 1)) == 0);
  // A type means the same without what follows it.
  const std::string alone(type.text());
  const Type again = parseType(alone.c_str());
  require(again.text() == alone && again.size == type.size && again.alignment == type.alignment);
  passingOf(type);
  if (!type.isRecord())
    return;
  MemberCursor members = MemberCursor::of(type);
  for (Member member; members.next(member);) {
    const bool isBitField = member.type.kind == Type::Kind::BitField;
    require(member.offset() + (isBitField ? member.type.count / 8 : member.type.size) <= type.size);
    check(member.type, text);
  }
  require(members.at + 1 == type.end);
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const char *data, size_t size) {
  const std::string text(data, size);
  check(parseType(text.c_str()), text);
  SignatureCursor signature(text.c_str());
  size_t count = 0;
  for (Type type; signature.next(type);) {
    require(++count <= size);
    check(type, text);
  }
  return 0;
}
