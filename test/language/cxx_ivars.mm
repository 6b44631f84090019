// C++ objects as ivars.
#include "events.h"

#include <objc/NSObject.h>

static bool refusing;

template <char name> struct Part {
  Part() {
    if (name == 'c' && refusing)
      throw name;
    note('+');
  }
  ~Part() { note('-'); }

  static void note(char what) {
    const char event[] = {what, name, '\0'};
    log_event(event);
  }
};

@interface Base : NSObject {
  Part<'a'> a;
  Part<'b'> b;
}
@end

@implementation Base
- (void)dealloc {
  log_event("dealloc");
  [super dealloc];
}
@end

@interface Derived : Base {
  Part<'c'> c;
}
@end

@implementation Derived
- (id)init {
  log_event("init");
  return [super init];
}
@end

TEST(ivars_are_constructed_before_init_and_destroyed_after_dealloc) {
  for (int round = 0; round < 2; ++round) {
    [[Derived new] release];
    CHECK_EVENTS("+a +b +c init dealloc -c -b -a");
  }
}

TEST(a_constructor_that_throws_destroys_the_superclass_part) {
#if defined(__clang__) && !defined(__OBJC2__)
  SKIP("under GCC's ABI, clang's Objective-C++ cannot catch a C++ exception");
#endif
  refusing = true;
  try {
    [[Derived new] release];
  } catch (char) {
    log_event("caught");
  }
  CHECK_EVENTS("+a +b -b -a caught");
}
