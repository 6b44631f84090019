// CLASSES (500 or 5000) classes, each with an ivar, a protocol and two methods. In every hundred,
// one has a category with +load and is used by main, since a program starts without using most.
#include "roots/root.h"

@protocol Counting
- (long)count;
@end

static int loaded;

#define DEFINE_CLASS(name)                                                                         \
  @interface name : Root <Counting> {                                                              \
    long count;                                                                                    \
  }                                                                                                \
  @end                                                                                             \
  @implementation name                                                                             \
  -(long)count {                                                                                   \
    return ++count;                                                                                \
  }                                                                                                \
  -(void)only##name {                                                                              \
  }                                                                                                \
  @end

#define DEFINE_CATEGORY(name)                                                                      \
  @implementation name (Loading)                                                                   \
  +(void)load {                                                                                    \
    ++loaded;                                                                                      \
  }                                                                                                \
  @end

// clang-format off
#define FIVE(each, name) each(name##0) each(name##1) each(name##2) each(name##3) each(name##4)
#define TEN(name) FIVE(DEFINE_CLASS, name##a) FIVE(DEFINE_CLASS, name##b)
#define FIFTY(name) TEN(name##0) TEN(name##1) TEN(name##2) TEN(name##3) TEN(name##4)
#define DEFINE_HUNDRED(name) FIFTY(name##a) FIFTY(name##b) DEFINE_CATEGORY(name##a0a0)
#define USE_HUNDRED(name) used += [[[name##a0a0 alloc] init] count];

// The same as FIVE, which cannot be expanded inside itself.
#define GROUP(each, name) each(name##0) each(name##1) each(name##2) each(name##3) each(name##4)
#if CLASSES == 500
#define EACH_HUNDRED(each) GROUP(each, Few)
#else
#define EACH_HUNDRED(each)                                                                         \
  GROUP(each, A) GROUP(each, B) GROUP(each, C) GROUP(each, D) GROUP(each, E)                       \
  GROUP(each, F) GROUP(each, G) GROUP(each, H) GROUP(each, I) GROUP(each, J)
#endif

EACH_HUNDRED(DEFINE_HUNDRED)

int main(void) {
  long used = 0;
  EACH_HUNDRED(USE_HUNDRED)
  return used == CLASSES / 100 && loaded > 0 ? 0 : 1;
}
// clang-format on
