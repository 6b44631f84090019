#include <objc/encoding.h>
#include <objc/runtime.h>

#include <gtest/gtest.h>

#include <string>

namespace {

Method methodWith(const char *types) {
  static Class cls = objc_allocateClassPair(Nil, "MethodTypes", 0);
  SEL selector = sel_registerName(types);
  class_addMethod(cls, selector, MINIOBJC_IMP(abort), types);
  return class_getInstanceMethod(cls, selector);
}

std::string take(char *copy) {
  std::string text = copy ? copy : "(null)";
  free(copy);
  return text;
}

TEST(MethodTypes, AreCopiedWithQualifiersAndWithoutOffsets) {
  Method method = methodWith("r*32@0:8{P=dd}16");
  EXPECT_EQ(method_getNumberOfArguments(method), 3);
  EXPECT_EQ(method_get_number_of_arguments(method), 3);
  EXPECT_EQ(take(method_copyReturnType(method)), "r*");
  EXPECT_EQ(take(method_copyArgumentType(method, 0)), "@");
  EXPECT_EQ(take(method_copyArgumentType(method, 2)), "{P=dd}");
  EXPECT_EQ(take(method_copyArgumentType(method, 3)), "(null)");
  EXPECT_EQ(take(method_copyArgumentType(method, UINT_MAX)), "(null)");
}

TEST(MethodTypes, FillABufferAsStrncpyDoes) {
  Method method = methodWith("i@:{P=dd}");
  std::string buffer(5, 'x');
  method_getArgumentType(method, 2, buffer.data(), 4);
  EXPECT_EQ(buffer, "{P=dx");
  method_getReturnType(method, buffer.data(), 4);
  EXPECT_EQ(buffer, std::string("i\0\0\0x", 5));
  method_getArgumentType(nullptr, 0, buffer.data(), 5);
  EXPECT_EQ(buffer, std::string(5, '\0'));
}

TEST(MethodTypes, EndAtTheLastGoodType) {
  EXPECT_EQ(method_getNumberOfArguments(nullptr), 0);
  EXPECT_EQ(method_getNumberOfArguments(methodWith("{")), 0);
  EXPECT_EQ(method_getNumberOfArguments(methodWith("v@:i{S=i")), 3);
}

TEST(GnuEncoding, GivesSizes) {
  EXPECT_EQ(objc_sizeof_type("\"name\"{S=sc}"), 4);
  EXPECT_EQ(objc_alignof_type("{S=sc}"), 2);
  EXPECT_EQ(objc_aligned_size("[3s]"), 6);
  EXPECT_EQ(objc_promoted_size("[9c]"), 16);
  for (const char *sizeless : {"v", "?", "{Opaque}", "", static_cast<const char *>(nullptr)})
    EXPECT_EQ(objc_sizeof_type(sizeless), 0);
}

TEST(GnuEncoding, SkipsEachPart) {
  EXPECT_STREQ(objc_skip_type_qualifiers("rn^i16@"), "^i16@");
  EXPECT_STREQ(objc_skip_typespec("rn^i16@"), "16@");
  EXPECT_STREQ(objc_skip_offset("+16@"), "@");
  EXPECT_STREQ(objc_skip_argspec("rn^i16@"), "@");
  EXPECT_STREQ(objc_skip_argspec(""), "");
}

TEST(GnuEncoding, ReportsQualifiersWithTheValuesOfBothRuntimes) {
  EXPECT_EQ(objc_get_type_qualifiers("N^o@"), 0x03);
  EXPECT_EQ(objc_get_type_qualifiers("oO@"), 0x06);
  EXPECT_EQ(objc_get_type_qualifiers("rRV|v"), 0x39);
}

TEST(GnuEncoding, WalksMembers) {
  objc_struct_layout layout;
  objc_layout_structure(R"(r{S="a"c"b"{T=d}"c"s})", &layout);
  std::string seen;
  unsigned offset = 0, size = 0, alignment = 0;
  while (objc_layout_structure_next_member(&layout)) {
    const char *type = nullptr;
    objc_layout_structure_get_info(&layout, &offset, &alignment, &type);
    seen += *type + std::to_string(offset) + "," + std::to_string(alignment) + " ";
  }
  EXPECT_EQ(seen, "c0,1 {8,8 s16,2 ");
  EXPECT_FALSE(objc_layout_structure_next_member(&layout));
  objc_layout_finish_structure(&layout, &size, &alignment);
  EXPECT_EQ(size, 24);
  EXPECT_EQ(alignment, 8);

  objc_layout_structure("{Opaque}", &layout);
  EXPECT_FALSE(objc_layout_structure_next_member(&layout));
}

TEST(GnuEncodingDeathTest, NamesWhatItCannotRead) {
  objc_struct_layout layout;
  EXPECT_DEATH(objc_skip_typespec("{S=i"), "S=i\" is malformed");
  EXPECT_DEATH(objc_sizeof_type("[999999999d]"), "2 GiB");
  EXPECT_DEATH(objc_alignof_type((std::string(999, '^') + "i").c_str()), "128 levels");
  EXPECT_DEATH(objc_layout_structure("i", &layout), "not of a struct");
}

} // namespace
