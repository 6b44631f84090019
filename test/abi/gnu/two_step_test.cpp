#include "dispatch/forward.h"

#include <gtest/gtest.h>

#include <cfenv>

namespace miniobjc {
namespace {

SEL typed(const char *types) { return internTypedSelector(internSelector("twoStep"), types); }

template <class Result> Result sendInTwoSteps(id receiver, SEL selector) {
  return callImp<Result>(objc_msg_lookup(receiver, selector), receiver, selector);
}

TEST(TwoStep, NilGivesZeroInEveryKindOfRegister) {
  struct Wrapped {
    long double value;
  };
  struct Mixed {
    double real;
    long whole;
  };
  feclearexcept(FE_ALL_EXCEPT);
  // More rounds than the x87 stack has registers.
  for (int round = 0; round < 10; ++round) {
    EXPECT_EQ(sendInTwoSteps<id>(nil, internSelector("twoStep")), nil);
    EXPECT_EQ(sendInTwoSteps<long double>(nil, typed("rD@:")), 0);
    EXPECT_EQ(sendInTwoSteps<Wrapped>(nil, typed("{W=D}@:")).value, 0);
    EXPECT_EQ(__imag__ sendInTwoSteps<__complex__ long double>(nil, typed("jD@:")), 0);
    const auto mixed = sendInTwoSteps<Mixed>(nil, typed("{M=dq}@:"));
    EXPECT_TRUE(mixed.real == 0 && mixed.whole == 0);
  }
  EXPECT_FALSE(fetestexcept(FE_INVALID));
}

// A result that is always returned in memory, and is built where its caller says.
struct Bytes {
  Bytes(const Bytes &) = delete;
  char bytes[48];
};

// How many bytes a message to nil zeroes.
size_t zeroedFor(const char *types) {
  alignas(16) static std::array<char, sizeof(Bytes)> place;
  place.fill(1);
  asm volatile("" : : "r"(place.data()) : "memory");
  new (place.data()) Bytes(sendInTwoSteps<Bytes>(nil, typed(types)));
  asm volatile("" : : "r"(place.data()) : "memory");
  return std::ranges::count(place, 0);
}

TEST(TwoStep, NilZeroesAStructInMemoryAsFarAsItWouldReachIfPacked) {
  EXPECT_EQ(zeroedFor("{S=[2{P=dd}](U=qi)}@:"), 40);
  EXPECT_EQ(zeroedFor("{MaybePacked=cqcq}@:"), 18);
}

class MissingMethod : public testing::Test {
protected:
  MissingMethod() { objc_registerClassPair(cls); }
  ~MissingMethod() override {
    hooks.forward = saved;
    objc_disposeClassPair(cls);
  }

  Class cls = objc_allocateClassPair(Nil, "MissingMethod", 0);
  id receiver = reinterpret_cast<id>(cls);
  decltype(hooks.forward) saved = hooks.forward;
};

TEST_F(MissingMethod, GetsTheTrampolineForItsResult) {
  EXPECT_EQ(objc_msg_lookup(receiver, typed("{S=qq}@:")), forwardingImp(false));
  EXPECT_EQ(objc_msg_lookup(receiver, typed("{S=qqq}@:")), forwardingImp(true));
  objc_super super{receiver, classOf(receiver)};
  EXPECT_EQ(objc_msg_lookup_super(&super, typed("{S=qqq}@:")), forwardingImp(true));
}

TEST_F(MissingMethod, TakesTheTypesThatAllUsesOfItsNameShare) {
  const Selector *name = internSelector("sharedTypes");
  internTypedSelector(name, "{S=qqq}@:");
  internTypedSelector(name, "{S=qqq}16@0:8");
  EXPECT_EQ(objc_msg_lookup(receiver, name), forwardingImp(true));
  internTypedSelector(name, "{T=qqqq}@:");
  EXPECT_EQ(presumedTypes(name), nullptr);
}

TEST_F(MissingMethod, GetsAFoundationsImpDirectly) {
  hooks.forward = [](id *, SEL, bool) { return MINIOBJC_IMP(abort); };
  EXPECT_EQ(objc_msg_lookup(receiver, typed("v@:")), MINIOBJC_IMP(abort));
  EXPECT_EQ(class_getMethodImplementation(cls, typed("v@:")), MINIOBJC_IMP(abort));
}

TEST_F(MissingMethod, GetsTheTrampolineIfAFoundationNamesAnotherReceiver) {
  hooks.forward = [](id *target, SEL, bool) {
    *target = nil;
    return sendingImp(false);
  };
  EXPECT_EQ(objc_msg_lookup(receiver, typed("v@:")), forwardingImp(false));
}

} // namespace
} // namespace miniobjc
