// C++ objects as properties and captures.
// Needs: arc blocks
#include "events.h"

#include <objc/NSObject.h>

namespace {

int instances;

// Its halves differ only in the middle of an assignment.
struct Twins {
  long first, second;

  explicit Twins(long value = 0) : first(value), second(value) { COUNT_ONE(instances); }
  Twins(const Twins &other) : Twins() { *this = other; }
  // NOLINTNEXTLINE(bugprone-unhandled-self-assignment)
  Twins &operator=(const Twins &other) {
    first = other.first;
    if (first % 256 == 0)
      sched_yield();
    second = other.second;
    return *this;
  }
  ~Twins() { __atomic_sub_fetch(&instances, 1, __ATOMIC_SEQ_CST); }
};

} // namespace

@interface Holder : NSObject
@property Twins twins;
@end

@implementation Holder
@end

static Holder *holder;

static void assign_and_read(int thread) {
  for (long round = 0; round < 3000; ++round) {
    holder.twins = Twins(round + thread);
    const Twins twins = holder.twins;
    CHECK_EQUAL(twins.first, twins.second);
  }
}

TEST(an_atomic_property_is_assigned_as_a_whole) {
  holder = [Holder new];
  run_threads(3, assign_and_read);
  CHECK_EQUAL(instances, 1);
  holder = nil;
  CHECK_EQUAL(instances, 0);
}

static long (^sum)(void);

TEST(a_block_copies_and_destroys_what_it_captures) {
  {
    const Twins captured(1);
    __block Twins shared(10);
    sum = ^{
      return captured.second + shared.second;
    };
    shared = Twins(20);
  }
  CHECK(sum() == 21 && instances == 2);
  sum = nil;
  CHECK_EQUAL(instances, 0);
}
