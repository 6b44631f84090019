#include "isa/header.h"

#include <gtest/gtest.h>
#include <miniobjc/isa.h>

#include <array>
#include <random>

namespace miniobjc {
namespace {

TEST(Isa, EachFieldChangesWithoutDisturbingTheOthers) {
  std::mt19937_64 random(1);
  Isa isa = Isa::newborn(Owner::Shared);
  miniobjc_isa model{};
  model.inline_count = 1;
  const std::array<std::pair<Isa::Flag, bool *>, 4> flags{{
      {Isa::HasAssociations, &model.has_associations},
      {Isa::WeaklyReferenced, &model.weakly_referenced},
      {Isa::Synchronized, &model.synchronized},
      {Isa::HasSideCount, &model.has_side_count},
  }};
  for (int step = 0; step < 20000; ++step) {
    const uint64_t value = random(), choice = random() % 8;
    if (choice < flags.size()) {
      isa = isa.with(flags[choice].first, *flags[choice].second = value & 1);
    } else if (choice == 4) {
      model.cls = reinterpret_cast<Class>(value >> 19 << 3);
      isa = isa.withoutClass().withClass(model.cls, model.has_destructor = value & 1);
    } else if (choice == 5) {
      model.owner = value % (static_cast<unsigned>(Owner::Last) + 1);
      isa = isa.withOwner(static_cast<Owner>(model.owner));
    } else if (choice == 6 && isa.canRetain()) {
      isa = isa.retained();
      ++model.inline_count;
    } else if (choice == 7 && isa.canRelease()) {
      isa = isa.released();
      --model.inline_count;
    }

    const miniobjc_isa got = miniobjc_isa_decode(isa.word());
    const auto fields = [](const miniobjc_isa &of) {
      return std::tuple(of.cls, of.has_destructor, of.has_associations, of.weakly_referenced,
                        of.synchronized, of.has_side_count, of.inline_count, of.owner);
    };
    ASSERT_TRUE(got.packed && !got.deallocating && fields(got) == fields(model)) << step;
    const bool last = model.inline_count == 1 && !model.has_side_count;
    ASSERT_EQ(isa.isLastReference(), last);
    ASSERT_EQ(isa.isLastReferenceToPlainObject(),
              last && !model.has_destructor && !model.has_associations &&
                  !model.weakly_referenced && !model.synchronized);
    ASSERT_TRUE(isa.deallocating().isDeallocating() && isa.deallocating().cls() == model.cls);
  }
}

TEST(Isa, PacksAlignedAddressesOf48Bits) {
  EXPECT_TRUE(Isa::canPack(reinterpret_cast<Class>(0xfffffffffff8)));
  EXPECT_FALSE(Isa::canPack(reinterpret_cast<Class>(0x1000000000000)));
  EXPECT_FALSE(Isa::canPack(reinterpret_cast<Class>(0x1004)));
}

TEST(HeaderCount, StopsWhenSaturatedOrDeallocating) {
  const HeaderCount first(0), saturated = HeaderCount(INTPTR_MAX - 2).retained();
  EXPECT_TRUE(first.isLastReference() && first.count() == 1 && !first.canRelease());
  EXPECT_TRUE(first.retained().canRelease() && first.retained().released().isLastReference());
  EXPECT_FALSE(saturated.canRetain() || saturated.canRelease() || saturated.isDeallocating());
  const HeaderCount dead = HeaderCount::deallocating();
  EXPECT_FALSE(dead.canRetain() || dead.canRelease() || dead.isLastReference() || dead.count());
}

} // namespace
} // namespace miniobjc
