#include "model/encoding.h"

#include <gtest/gtest.h>

#include <string>
#include <vector>

namespace miniobjc {
namespace {

template <class T> void expectLayoutOf(const char *encoding) {
  SCOPED_TRACE(encoding);
  const std::string followed = std::string(encoding) + "@:";
  const Type type = parseType(followed.c_str());
  EXPECT_TRUE(type.hasLayout());
  EXPECT_EQ(type.text(), encoding);
  EXPECT_EQ(type.size, sizeof(T));
  EXPECT_EQ(type.alignment, alignof(T));
}

// Each member as "name:type@bit".
std::string membersOf(const char *encoding) {
  std::string list;
  MemberCursor members = MemberCursor::of(parseType(encoding));
  for (Member member; members.next(member);)
    list.append(member.name)
        .append(":")
        .append(member.type.text())
        .append(std::string("@") + std::to_string(member.bitOffset) + " ");
  return list;
}

// Each type as "type/offset".
std::string typesOf(const char *encoding) {
  std::string list;
  SignatureCursor types(encoding);
  for (Type type; types.next(type);)
    list.append(type.text()).append(std::string("/") + std::to_string(types.offset()) + " ");
  return list;
}

std::string repeat(const std::string &text, size_t count) {
  std::string all;
  while (count--)
    all += text;
  return all;
}

TEST(Encoding, ScalarsHaveTheCompilersLayout) {
  expectLayoutOf<bool>("B");
  expectLayoutOf<short>("rS");
  expectLayoutOf<long>("l");
  expectLayoutOf<__int128_t>("t");
  expectLayoutOf<long double>("D");
  expectLayoutOf<float[2]>("jf");
  expectLayoutOf<long double[2]>("jD");
  expectLayoutOf<short[3][5]>("[3[5s]]");
}

TEST(Encoding, PointersAreSkippedWhateverTheyPointTo) {
  for (const char *encoding :
       {"^v", "^?", "^^{Opaque}", "r^(U)", "^[99999999999c]", "@\"Name<One><Two>\"", "@?",
        "@?<v@?@\"<P>\"@?<i@?>{pair<int, int>=ii}>", "*", "#", "%"})
    expectLayoutOf<void *>(encoding);
}

TEST(Encoding, TagsOfTemplatesMayHaveBrackets) {
  expectLayoutOf<int>("{function<void (int)>=i}");
  expectLayoutOf<int>("(Either<(anonymous namespace)::X>=ic)");
}

TEST(Encoding, VectorsAndAtomicsHaveTheirOwnAlignment) {
  struct alignas(16) Wide {
    char bytes[32];
  };
  expectLayoutOf<Wide>("{S=c![16,16f]}");
  expectLayoutOf<long>("Ajf");
  expectLayoutOf<int>("A{S=ccc}");
}

TEST(Encoding, BitFieldsHaveTheCompilersLayoutInBothForms) {
  struct Bits {
    char first;
    unsigned a : 3, b : 30, : 0, c : 1;
  };
  expectLayoutOf<Bits>("{Bits=cb3b30b0b1}");
  expectLayoutOf<Bits>("{Bits=cb8I3b32I30b64I0b64I1}");
  EXPECT_EQ(membersOf("{Bits=cb3b30b0b1}"), ":c@0 :b3@8 :b30@32 :b0@64 :b1@64 ");
  struct Gap {
    char a;
    int : 0;
    char b;
  };
  expectLayoutOf<Gap>("{Gap=cb32i0c}");
  EXPECT_EQ(membersOf("{S=b3i}"), ":b3@0 :i@32 ");
}

TEST(Encoding, QuotesAfterAnObjectAreItsClassOrTheNextName) {
  EXPECT_EQ(membersOf(R"({S="a"@"b"@"Class""c"^@"d"[1@"Class"]"e"@"Class"})"),
            R"(a:@@0 b:@"Class"@64 c:^@@128 d:[1@"Class"]@192 e:@"Class"@256 )");
  EXPECT_EQ(membersOf(R"((U=@"Class"i))"), R"(:@"Class"@0 :i@0 )");
}

TEST(Encoding, WhatClangOmitsCanBeSkippedButHasNoLayout) {
  for (const char *encoding : {"[4]", R"({S="vector""x"i})", "{S=i }", "{Opaque}", "?"}) {
    const Type type = parseType(encoding);
    EXPECT_EQ(type.flaw, Flaw::Undescribed) << encoding;
    EXPECT_EQ(type.text(), encoding);
  }
  EXPECT_EQ(parseType("^").size, sizeof(void *));
}

TEST(Encoding, SignaturesGiveTypesAndOffsets) {
  EXPECT_EQ(typesOf("Vv28@0:8r^{S}16i24"), "Vv/28 @/0 :/8 r^{S}/16 i/24 ");
  EXPECT_EQ(typesOf("v@:"), "v/0 @/0 :/0 ");
  EXPECT_EQ(typesOf("v12@+8:+12i-4"), "v/12 @/8 :/12 i/-4 ");
  EXPECT_EQ(typesOf("v@:{S=i"), "v/0 @/0 :/0 ");
}

TEST(Encoding, SignaturesCountTheVectorsThatClangOmits) {
  EXPECT_EQ(typesOf("16@0:8"), "/16 @/0 :/8 ");
  EXPECT_EQ(typesOf("v52@0:81632i48"), "v/52 @/0 :/8 /16 /32 i/48 ");
}

TEST(Encoding, MalformedTextIsRefused) {
  for (const char *encoding :
       {"",      "r",     "x",      "\xff",    "{",    "{S",       "{S=i",   "{S=i)",
        "{S=v}", "{S=1}", "{S=\"a", "[i]",     "[2i",  "[2v]",     "b",      "b0c9",
        "b129",  "j",     "j@",     "@\"Name", "@?<v", "![16,3f]", "![16f]", "^x"})
    EXPECT_EQ(parseType(encoding).flaw, Flaw::Malformed) << encoding;
}

TEST(Encoding, SizesStopAtTheLimit) {
  EXPECT_EQ(parseType("[2147483647c]").size, maxTypeSize);
  for (const char *encoding :
       {"[2147483648c]", "[18446744073709551617c]", "[65536[65536[65536[65536c]]]]",
        "{S=[2147483647c]c}", "{S=s[2147483645c]}", "{S=b99999999999999999999i1}"})
    EXPECT_EQ(parseType(encoding).flaw, Flaw::TooLarge) << encoding;
}

TEST(Encoding, NestingStopsAtTheLimit) {
  const std::vector<std::pair<std::string, std::string>> wrappers{
      {"^", ""}, {"{S=", "}"}, {"(U=", ")"}, {"[1", "]"}, {"@?<", ">"}};
  for (const auto &[open, close] : wrappers) {
    const auto flawAt = [&, &open = open, &close = close](size_t depth) {
      return parseType((repeat(open, depth) + "i" + repeat(close, depth)).c_str()).flaw;
    };
    EXPECT_EQ(flawAt(maxTypeNesting), Flaw::None) << open;
    EXPECT_EQ(flawAt(maxTypeNesting + 1), Flaw::TooDeep) << open;
    EXPECT_EQ(flawAt(100'000), Flaw::TooDeep) << open;
  }
}

} // namespace
} // namespace miniobjc
