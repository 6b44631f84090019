#include "object/weak_locations.h"

#include <gtest/gtest.h>

#include <random>
#include <set>

namespace miniobjc {
namespace {

TEST(WeakLocations, AgreesWithASetOverRandomChanges) {
  std::mt19937 random(1);
  std::array<id, 300> memory{};
  for (const size_t count : {size_t{1}, size_t{3}, size_t{70}, memory.size()}) {
    WeakLocations locations;
    std::multiset<id *> model;
    for (int step = 0; step < 1000; ++step) {
      id *location = &memory[random() % count];
      if (model.erase(location) || random() % 2) {
        locations.erase(location);
      } else {
        locations.insert(location);
        model.insert(location);
      }
      std::multiset<id *> visited;
      locations.forEach([&](id *each) { visited.insert(each); });
      ASSERT_TRUE(visited == model && locations.empty() == model.empty());
    }
  }
}

} // namespace
} // namespace miniobjc
