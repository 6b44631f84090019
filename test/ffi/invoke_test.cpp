// Calls described at run time. test/signatures covers the many shapes of arguments and results.
#include <miniobjc/invoke.h>
#include <objc/runtime.h>

#include <gtest/gtest.h>

#include <fstream>
#include <thread>

namespace {

struct Large {
  long values[5];
  bool operator==(const Large &) const = default;
};

template <class Function> Function *as(IMP imp) {
  return reinterpret_cast<Function *>(reinterpret_cast<void (*)()>(imp));
}

class Invoke : public testing::Test {
protected:
  ~Invoke() override {
    miniobjc_set_catcher(nullptr);
    object_dispose(object);
    objc_disposeClassPair(cls);
  }

  template <class Lambda> SEL add(const char *name, const char *types, Lambda method) {
    class_addMethod(cls, sel_registerName(name), MINIOBJC_IMP(+method), types);
    return sel_registerName(name);
  }
  SEL addSum() {
    return add("add:to:", "s@:sd", [](id, SEL, short a, double b) { return short(a + b); });
  }
  bool errorHas(const char *text) const { return strstr(error.message, text); }

  static Class makeClass() {
    Class made = objc_allocateClassPair(Nil, "Invoked", 0);
    objc_registerClassPair(made);
    return made;
  }

  Class cls = makeClass();
  id object = class_createInstance(cls, 0);
  miniobjc_error error{};
  short small = -7;
  double real = 2;
  void *arguments[2] = {&small, &real};
};

TEST_F(Invoke, WritesOnlyTheBytesOfTheResult) {
  short results[2] = {0, 99};
  EXPECT_TRUE(miniobjc_invoke(object, addSum(), arguments, 2, results, sizeof results, &error));
  EXPECT_EQ(results[0], -5);
  EXPECT_EQ(results[1], 99);
  EXPECT_TRUE(miniobjc_invoke(object, addSum(), arguments, 2, nullptr, 0, &error));
}

TEST_F(Invoke, NilGivesZero) {
  EXPECT_TRUE(miniobjc_invoke(nil, addSum(), arguments, 2, &small, sizeof small, &error));
  EXPECT_EQ(small, 0);
  Large large{{1, 2, 3, 4, 5}};
  miniobjc_send(miniobjc_signature_get("{L=[5q]}@:", &error), nil, addSum(), nullptr, &large);
  EXPECT_EQ(large, Large{});
}

TEST_F(Invoke, RefusesACallThatDoesNotFit) {
  EXPECT_FALSE(miniobjc_invoke(object, sel_registerName("absent"), nullptr, 0, nullptr, 0, &error));
  EXPECT_STREQ(error.message, "-[Invoked absent]: unrecognized selector");
  EXPECT_FALSE(miniobjc_invoke(object, addSum(), arguments, 1, nullptr, 0, &error));
  EXPECT_STREQ(error.message, "-[Invoked add:to:]: takes 2 arguments, not 1");
  EXPECT_FALSE(miniobjc_invoke(object, addSum(), arguments, 2, &small, 1, &error));
  EXPECT_TRUE(errorHas("returns 2 bytes"));
  EXPECT_FALSE(miniobjc_invoke(object, addSum(), nullptr, 2, nullptr, 0, &error));
  EXPECT_TRUE(errorHas("null"));
  EXPECT_FALSE(miniobjc_invoke(object, nullptr, nullptr, 0, nullptr, 0, &error));
  EXPECT_TRUE(errorHas("needs a selector"));
}

TEST_F(Invoke, FollowsAForwardingTarget) {
  SEL sum = addSum();
  static id target;
  target = object;
  class_addMethod(object_getClass(reinterpret_cast<id>(cls)),
                  sel_registerName("forwardingTargetForSelector:"),
                  MINIOBJC_IMP(+[](id, SEL, SEL) { return target; }), "@@::");
  short result = 0;
  EXPECT_TRUE(miniobjc_invoke(reinterpret_cast<id>(cls), sum, arguments, 2, &result, 2, &error));
  EXPECT_EQ(result, -5);
}

TEST_F(Invoke, SignaturesAreDescribedAndShared) {
  const miniobjc_signature *signature = miniobjc_signature_get("Vv@:r{P=cd}[9i]", &error);
  ASSERT_NE(signature, nullptr);
  EXPECT_EQ(signature, miniobjc_signature_get(std::string(signature->encoding).c_str(), &error));
  EXPECT_EQ(signature->result.size, 0);
  ASSERT_EQ(signature->argument_count, 2);
  EXPECT_STREQ(signature->arguments[0].encoding, "{P=cd}");
  EXPECT_EQ(signature->arguments[0].size, 16);
  EXPECT_EQ(signature->arguments[1].size, sizeof(void *));
}

TEST_F(Invoke, UnusableEncodingsSayWhy) {
  const std::pair<std::string, const char *> cases[] = {
      {"", "does not start with"},
      {"vii", "does not start with"},
      {"v@:{S=i", "malformed"},
      {"v@:{Opaque}", "does not describe"},
      {"v32@0:816", "does not describe"},
      {"v@:![16,16f]", "vector"},
      {"v@:{S=}", "empty struct"},
      {"v@:t", "128-bit"},
      {"v@:v", "does not allow"},
      {"v21@0:8{Packed=ci}16", "packed"},
      {"v@:{S=[2000000c]}", "1 MiB"},
      {"v@:" + std::string(1025, 'i'), "1,024 arguments"},
      {"v@:" + std::string(999, '^') + "i", "128 levels"}};
  for (const auto &[encoding, reason] : cases) {
    EXPECT_EQ(miniobjc_signature_get(encoding.c_str(), &error), nullptr) << encoding;
    EXPECT_TRUE(errorHas(reason)) << error.message;
  }
}

// The struct's first half takes the last integer register of x86-64.
TEST_F(Invoke, AMixedStructLeavesEarlierArgumentsAlone) {
  struct Mixed {
    long whole;
    double real;
  } mixed{10, 300};
  SEL selector = add("mixed", "d@:dsss{M=qd}", [](id, SEL, double a, short, short, short, Mixed m) {
    return a + static_cast<double>(m.whole) + m.real;
  });
  void *values[] = {&real, &small, &small, &small, &mixed};
  double result = 0;
  EXPECT_TRUE(miniobjc_invoke(object, selector, values, 5, &result, sizeof result, &error));
  EXPECT_EQ(result, 312);
}

TEST_F(Invoke, CallsAGivenImp) {
  const auto wide = +[](id, SEL, short shift) { return __int128_t{3} << -shift * 10; };
  __int128_t result = 0;
  miniobjc_call(miniobjc_signature_get("t@:s", &error), MINIOBJC_IMP(wide), nil, nullptr, arguments,
                &result);
  EXPECT_TRUE(result == __int128_t{3} << 70);
}

void returnContext(const miniobjc_message *message, void *context) {
  memcpy(message->result, static_cast<void *>(&context), sizeof context);
}

TEST_F(Invoke, ThreadsMakeManyImpsWithContextsOfTheirOwn) {
  const auto work = [] {
    std::vector<IMP> imps(3000);
    for (IMP &imp : imps)
      imp = miniobjc_imp_create("^v@:", returnContext, static_cast<void *>(&imp), nullptr);
    for (IMP &imp : imps) {
      EXPECT_EQ(as<void *(id, SEL)>(imp)(nil, nullptr), &imp);
      EXPECT_TRUE(miniobjc_imp_destroy(imp));
    }
  };
  const std::jthread one(work), other(work);
}

TEST_F(Invoke, OnlyALiveImpOfItsOwnIsDestroyed) {
  EXPECT_EQ(miniobjc_imp_create("v@:", nullptr, nullptr, &error), nullptr);
  EXPECT_FALSE(miniobjc_imp_destroy(nullptr));
  EXPECT_FALSE(miniobjc_imp_destroy(MINIOBJC_IMP(abort)));
  IMP imp = nullptr;
  const auto destroySelf = [](const miniobjc_message *, void *context) {
    EXPECT_TRUE(miniobjc_imp_destroy(*static_cast<IMP *>(context)));
  };
  imp = miniobjc_imp_create("i@:", destroySelf, static_cast<void *>(&imp), &error);
  EXPECT_EQ(as<int(id, SEL)>(imp)(nil, nullptr), 0);
  EXPECT_FALSE(miniobjc_imp_destroy(imp));
}

TEST_F(Invoke, NoPageIsWritableAndExecutable) {
  IMP imp = miniobjc_imp_create("^v@:", returnContext, nullptr, &error);
  std::ifstream maps("/proc/self/maps");
  ASSERT_TRUE(maps.is_open());
  for (std::string line; getline(maps, line);)
    EXPECT_EQ(line.find(" rwx"), line.npos) << line;
  EXPECT_TRUE(miniobjc_imp_destroy(imp));
}

TEST_F(Invoke, ExceptionsPassThroughCallsAndCallbacks) {
  IMP imp = miniobjc_imp_create(
      "v@:sd", [](const miniobjc_message *, void *) { throw std::range_error("out"); }, nullptr,
      &error);
  SEL selector = sel_registerName("raise::");
  class_addMethod(cls, selector, imp, "v@:sd");
  EXPECT_THROW(miniobjc_invoke(object, selector, arguments, 2, nullptr, 0, &error),
               std::range_error);
  miniobjc_imp_destroy(imp);
}

const miniobjc_catcher doubler{[](id, SEL selector, void *) {
                                 return sel_isEqual(selector, sel_registerName("twice:"))
                                            ? "{L=[5q]}@:s"
                                            : nullptr;
                               },
                               [](const miniobjc_message *message, void *) {
                                 static_cast<Large *>(message->result)->values[4] =
                                     2 * *static_cast<short *>(message->arguments[0]);
                               },
                               nullptr};

TEST_F(Invoke, ACatcherReadsTheArgumentsOfUnhandledMessages) {
  EXPECT_EQ(miniobjc_set_catcher(&doubler), nullptr);
  SEL twice = sel_registerName("twice:");
  EXPECT_EQ(as<Large(id, SEL, short)>(MINIOBJC_IMP(objc_msgSend_stret))(object, twice, 4),
            (Large{{0, 0, 0, 0, 8}}));
  Large result{};
  EXPECT_TRUE(miniobjc_invoke(object, twice, arguments, 1, &result, sizeof result, &error));
  EXPECT_EQ(result.values[4], -14);
}

TEST_F(Invoke, AMessageThatTheCatcherDeclinesIsUnrecognized) {
  miniobjc_set_catcher(&doubler);
  EXPECT_DEATH(as<void(id, SEL)>(MINIOBJC_IMP(objc_msgSend))(object, sel_registerName("other")),
               "Invoked other.: unrecognized selector");
}

} // namespace
