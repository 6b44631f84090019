#include "base/name_table.h"
#include "base/options.h"
#include "base/small_map.h"

#include <gtest/gtest.h>

#include <deque>
#include <map>
#include <random>
#include <thread>

namespace miniobjc {
namespace {

struct Entry {
  explicit Entry(std::string characters) : text(std::move(characters)), name(text.c_str()) {}
  std::string text;
  Name name;
};

TEST(Name, ChangesWithAnyByteAtAnyLength) {
  for (size_t size = 0; size < 40; ++size) {
    const Entry plain(std::string(size, 'a')), longer(plain.text + 'a');
    EXPECT_TRUE(plain.name == Entry(plain.text).name);
    EXPECT_FALSE(plain.name == longer.name);
    for (size_t at = 0; at < size; ++at) {
      std::string text = plain.text;
      ++text[at];
      const Entry changed(text);
      EXPECT_FALSE(plain.name == changed.name) << changed.text;
      EXPECT_NE(plain.name.hash(), changed.name.hash()) << changed.text;
    }
  }
}

TEST(NameTable, NeverGivesAReaderTheWrongRecordWhileItGrows) {
  static NameTable<Entry> table; // It never frees its slots.
  std::deque<Entry> entries;
  for (int index = 0; index < 20000; ++index)
    entries.emplace_back("name" + std::to_string(index));
  EXPECT_EQ(table.find(entries[0].name), nullptr);

  std::thread writer([&] {
    for (Entry &entry : entries)
      table.insert(&entry);
  });
  for (size_t step = 0; !table.find(entries.back().name); step += 7) {
    const Entry &wanted = entries[step % entries.size()], *found = table.find(wanted.name);
    EXPECT_TRUE(!found || found == &wanted);
  }
  writer.join();
  for (const Entry &entry : entries)
    ASSERT_EQ(table.find(Entry(entry.text).name), &entry);
  EXPECT_EQ(table.find(Name("name")), nullptr);
}

TEST(SmallMap, AgreesWithAMapOverRandomChanges) {
  std::mt19937 random(1);
  const std::array<char, 8> keys{};
  for (size_t keyCount = 1; keyCount <= keys.size(); ++keyCount) {
    SmallMap<const char *, int> small;
    std::map<const char *, int> model;
    for (int step = 0; step < 500; ++step) {
      const char *key = &keys[random() % keyCount];
      const int *found = small.find(key);
      ASSERT_EQ(found ? *found : -1, model.contains(key) ? model[key] : -1);
      if (found || random() % 2) {
        small.erase(key);
        model.erase(key);
      } else {
        small.insert(key, model[key] = step);
      }
      std::map<const char *, int> visited;
      small.forEach([&](const char *each, int value) { visited[each] += value; });
      ASSERT_TRUE(visited == model && small.empty() == model.empty());
    }
  }
}

std::optional<std::string_view> choose(const char *value) {
  setenv("OBJC_TEST_OPTION", value, 1);
  return chooseOption("OBJC_TEST_OPTION", {"first", "second"});
}

TEST(Options, MatchInAnyLetterCaseAndAreAbsentWhenEmpty) {
  EXPECT_FALSE(chooseOption("OBJC_UNSET_OPTION", {"first"}));
  EXPECT_FALSE(choose(""));
  EXPECT_TRUE(choose("first") == "first");
  EXPECT_TRUE(choose("SeCoNd") == "second");
}

TEST(OptionsDeathTest, AnUnknownValueEndsTheProgramAndListsTheChoices) {
  EXPECT_EXIT(choose("firs"), testing::ExitedWithCode(EXIT_FAILURE),
              "OBJC_TEST_OPTION=firs is not one of: first, second");
}

} // namespace
} // namespace miniobjc
