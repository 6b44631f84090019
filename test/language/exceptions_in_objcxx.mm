// Needs: arc
// Flags: -std=c++17
#include "check.h"

#include <objc/NSObject.h>

#include <exception>
#include <stdexcept>
#include <string>

static int deaths;

@interface Fault : NSObject
@end
@implementation Fault
- (void)dealloc {
  ++deaths;
}
@end

@interface Crack : Fault
@end
@implementation Crack
@end

template <class Body> static std::string clauseFor(Body body) {
  try {
    body();
  } catch (const std::exception &error) {
    return error.what();
  } catch (Crack *) {
    return "Crack";
  } catch (Fault *fault) {
    return [fault isMemberOfClass:[Fault class]] ? "Fault" : "wrong";
  } catch (id) {
    return "id";
  } catch (...) {
    return "any";
  }
  return "none";
}

TEST(cxx_clauses_go_by_the_objects_own_class) {
  @autoreleasepool {
    CHECK(clauseFor([] { @throw [Fault new]; }) == "Fault");
    CHECK(clauseFor([] { throw static_cast<Fault *>([Crack new]); }) == "Crack");
    CHECK(clauseFor([] { throw [NSObject new]; }) == "id");
    CHECK(clauseFor([] { throw std::runtime_error("error"); }) == "error");
    CHECK(clauseFor([] { throw "a pointer, but no object"; }) == "any");
  }
  CHECK_EQUAL(deaths, 2);
}

template <class Body> static std::string clauseAfterRethrows(Body body) {
  std::string trail;
  const std::string clause = clauseFor([&] {
    @try {
      @try {
        body();
      } @finally {
        trail += "finally ";
      }
    } @catch (Crack *) {
      trail += "Crack ";
      throw;
    } @catch (...) {
      trail += "any ";
      @throw;
    } @finally {
      trail += clauseFor([] { throw std::runtime_error("nested "); });
    }
  });
  CHECK_EQUAL(std::uncaught_exceptions(), 0);
  return trail + clause;
}

TEST(either_kind_of_exception_survives_finally_and_either_kind_of_rethrow) {
  @autoreleasepool {
    CHECK(clauseAfterRethrows([] { @throw [Crack new]; }) == "finally Crack nested Crack");
    CHECK(clauseAfterRethrows([] { @throw [Fault new]; }) == "finally any nested Fault");
    CHECK(clauseAfterRethrows([] { throw std::runtime_error("own"); }) == "finally any nested own");
  }
  CHECK_EQUAL(deaths, 2);
}

TEST(an_exception_ptr_owns_its_object) {
  std::exception_ptr stored;
  @autoreleasepool {
    try {
      @throw [Crack new];
    } catch (...) {
      stored = std::current_exception();
    }
  }
  @autoreleasepool {
    CHECK(clauseAfterRethrows([&] { std::rethrow_exception(stored); }) ==
          "finally Crack nested Crack");
  }
  CHECK_EQUAL(deaths, 0);
  stored = nullptr;
  CHECK_EQUAL(deaths, 1);
}

TEST(unwinding_releases_strong_variables) {
  CHECK(clauseFor([] {
          __attribute__((objc_precise_lifetime)) Fault *local = [Fault new];
          throw std::runtime_error("error");
        }) == "error");
  CHECK_EQUAL(deaths, 1);
}
