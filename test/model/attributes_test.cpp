#include "model/property.h"

#include <gtest/gtest.h>

#include <random>

namespace miniobjc {
namespace {

TEST(Attributes, SplittingUndoesJoining) {
  constexpr std::array names{"T", "V", "G", "&", "N", "long name", "with,comma"};
  constexpr std::array values{"",           "_name",    "@\"Class<A,B>\"",
                              "^[4(U=ic)]", "@?<v@?i>", "{pair<int, map<a, b>>=\"a,b\"ii}",
                              "setValue:",  "![16,16f]"};
  std::mt19937 random(1);
  for (int round = 0; round < 2000; ++round) {
    std::vector<objc_property_attribute_t> given(random() % 8);
    for (auto &attribute : given)
      attribute = {names[random() % names.size()], values[random() % values.size()]};
    const String text = joinAttributes(given.data(), static_cast<unsigned>(given.size()));
    const Vector<Attribute> found = splitAttributes(text);
    ASSERT_EQ(found.size(), given.size()) << text;
    for (size_t index = 0; index < given.size(); ++index) {
      EXPECT_EQ(found[index].name, given[index].name) << text;
      EXPECT_EQ(found[index].value, given[index].value) << text;
    }
  }
}

TEST(Attributes, AStrayQuoteHidesNoComma) {
  const Vector<Attribute> found = splitAttributes("Gget\",N");
  ASSERT_EQ(found.size(), 2);
  EXPECT_EQ(found[0].value, "get\"");
}

TEST(Attributes, MalformedTextBecomesPartOfAValue) {
  const Vector<Attribute> found = splitAttributes(",,R,T{open=i,N");
  ASSERT_EQ(found.size(), 2);
  EXPECT_EQ(found[0].name, "R");
  EXPECT_EQ(found[1].value, "{open=i,N");
}

} // namespace
} // namespace miniobjc
