// The method cache, and seeded checks of lookup and of ivar layout against simple models.
#include "model/cache.h"

#include <gtest/gtest.h>

#include <map>
#include <random>
#include <thread>

namespace miniobjc {
namespace {

// The cache looks at neither.
const Selector *keyAt(uintptr_t address) { return reinterpret_cast<const Selector *>(address); }
IMP impFor(uintptr_t number) { return reinterpret_cast<IMP>(number * 16 + 16); }

class Cache : public testing::Test {
protected:
  Cache() {
    cls.record = &record;
    startCache(&cls);
  }
  ~Cache() override { freeCache(&cls); }

  ClassRecord record;
  objc_class cls{};
};

TEST_F(Cache, KeepsKeysThatAllStartAtTheLastBucket) {
  const auto key = [](uintptr_t number) { return keyAt(number << 20 | 0xffff0); };
  for (uintptr_t count = 0; count < 100; ++count) {
    ASSERT_FALSE(probeCache(&cls, key(count)).isCached());
    addToCache(&cls, key(count), impFor(count));
    for (uintptr_t number = 0; number <= count; ++number)
      ASSERT_TRUE(probeCache(&cls, key(number)).imp() == impFor(number));
  }
  EXPECT_EQ(cachedSelectors(&cls).size(), 100U);
}

TEST_F(Cache, KeepsProbesShortWhenRunsOfKeysOverlap) {
  constexpr uintptr_t count = 4000;
  const auto address = [](uintptr_t number) {
    return ((number / 1000 + 1) << 17) + number % 1000 * sizeof(Selector);
  };
  for (uintptr_t number = 0; number < count; ++number)
    addToCache(&cls, keyAt(address(number)), impFor(number));
  uintptr_t steps = 0;
  for (uintptr_t number = 0; number < count; ++number) {
    const uintptr_t index = probeCache(&cls, keyAt(address(number))).bucket - cls.buckets;
    steps += ((index * sizeof(Bucket) - address(number)) & cls.bucketMask) / sizeof(Bucket);
  }
  EXPECT_LT(steps, 4 * count);
}

TEST_F(Cache, RemembersAnAbsentMethodAcrossGrowthUntilItArrives) {
  addToCache(&cls, keyAt(16), nullptr);
  updateIfCached(&cls, keyAt(32), impFor(2));
  for (uintptr_t number = 3; number < 50; ++number)
    addToCache(&cls, keyAt(number * 16), impFor(number));
  EXPECT_FALSE(probeCache(&cls, keyAt(32)).isCached());
  EXPECT_TRUE(probeCache(&cls, keyAt(16)).isCached());
  EXPECT_FALSE(probeCache(&cls, keyAt(16)).isImplemented());
  updateIfCached(&cls, keyAt(16), impFor(1));
  EXPECT_TRUE(probeCache(&cls, keyAt(16)).imp() == impFor(1));
}

TEST_F(Cache, DoesNotGrowHoweverOftenAMethodChanges) {
  addToCache(&cls, keyAt(16), impFor(0));
  const Bucket *buckets = cls.buckets;
  for (uintptr_t change = 0; change < 1000; ++change) {
    updateIfCached(&cls, keyAt(16), change % 2 ? impFor(change) : nullptr);
    addToCache(&cls, keyAt(16), impFor(change));
  }
  EXPECT_EQ(cls.buckets.load(), buckets);
}

TEST_F(Cache, NeverGivesAReaderAnotherSelectorsMethodWhileItGrows) {
  constexpr uintptr_t count = 50000;
  std::thread writer([this] {
    for (uintptr_t number = 1; number <= count; ++number)
      addToCache(&cls, keyAt(number * 48), impFor(number));
  });
  for (uintptr_t step = 0; !probeCache(&cls, keyAt(count * 48)).isCached(); step += 7) {
    const uintptr_t number = step % count + 1;
    const IMP imp = probeCache(&cls, keyAt(number * 48)).imp();
    EXPECT_TRUE(!imp || imp == impFor(number));
  }
  writer.join();
}

Class beginClass(Class superclass, const char *prefix, size_t number) {
  return objc_allocateClassPair(superclass, (prefix + std::to_string(number)).c_str(), 0);
}

TEST(Lookup, AgreesWithASearchOverRandomChangesToAHierarchy) {
  std::mt19937 random(1);
  std::vector<Class> classes;
  for (size_t number = 0; number < 12; ++number) {
    classes.push_back(beginClass(number ? classes[random() % number] : nullptr, "Tree", number));
    objc_registerClassPair(classes.back());
  }
  const auto anySide = [&] {
    Class cls = classes[random() % classes.size()];
    return random() % 2 ? cls : cls->isa.load();
  };
  std::map<std::pair<Class, SEL>, IMP> own;
  for (uintptr_t step = 0; step < 20000; ++step) {
    SEL selector = sel_registerName(("tree" + std::to_string(random() % (step / 200 + 1))).c_str());
    Class cls = anySide();
    if (step % 20 == 0) {
      class_replaceMethod(cls, selector, own[{cls, selector}] = impFor(step), "");
    } else if (step % 50 == 1) {
      const size_t moved = 1 + random() % (classes.size() - 1);
      class_setSuperclass(classes[moved], classes[random() % moved]);
    }
    Class owner = cls;
    while (owner && !own.contains({owner, selector}))
      owner = class_getSuperclass(owner);
    ASSERT_EQ(class_respondsToSelector(cls, selector), owner != nullptr) << step;
    ASSERT_TRUE(!owner ||
                class_getMethodImplementation(cls, selector) == own.at({owner, selector}));
  }
  for (; !classes.empty(); classes.pop_back())
    objc_disposeClassPair(classes.back());
}

TEST(Ivars, AreAlignedAndTightlyPackedInRandomHierarchies) {
  std::mt19937 random(1);
  for (int round = 0; round < 200; ++round) {
    std::vector<Class> chain{objc_getClass("NSObject")};
    size_t end = 8, strictest = 16;
    while (chain.size() < 4) {
      Class cls = chain.emplace_back(beginClass(chain.back(), "Layout", chain.size()));
      for (size_t left = random() % 5; left > 0; --left) {
        const std::string name = std::to_string(left);
        const size_t size = random() % 40, power = random() % (round % 8 + 1);
        ASSERT_TRUE(class_addIvar(cls, name.c_str(), size, power, "c"));
        const size_t offset = ivar_getOffset(class_getInstanceVariable(cls, name.c_str()));
        ASSERT_TRUE(offset >= end && offset - end < 1U << power && offset % (1U << power) == 0);
        end = offset + size;
        strictest = std::max(strictest, size_t{1} << power);
      }
      objc_registerClassPair(cls);
      ASSERT_EQ(class_getInstanceSize(cls), (end + 7) / 8 * 8);
    }
    id object = class_createInstance(chain.back(), 0);
    EXPECT_EQ(reinterpret_cast<uintptr_t>(object) % strictest, 0U);
    object_dispose(object);
    for (; chain.size() > 1; chain.pop_back())
      objc_disposeClassPair(chain.back());
  }
}

TEST(Ivars, KeepALayoutWithLongRunsAndGaps) {
  Class cls = beginClass(objc_getClass("NSObject"), "Runs", 0);
  for (int number = 0; number < 80; ++number)
    class_addIvar(cls, std::to_string(number).c_str(), 8, 3, "@");
  const char *layout = "\xf0\xf0\x2f\x0f\x01\x31";
  class_setIvarLayout(cls, reinterpret_cast<const uint8_t *>(layout));
  EXPECT_STREQ(reinterpret_cast<const char *>(class_getIvarLayout(cls)), layout);
  objc_disposeClassPair(cls);
}

} // namespace
} // namespace miniobjc
