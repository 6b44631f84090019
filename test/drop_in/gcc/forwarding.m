// On libobjc.so.4, a message that no hook takes goes to -forward:: or -doesNotRecognize:.
#include "root.h"

// For clang-tidy, which lacks GCC's built-in.
#ifdef __clang__
void *applyArguments(void (*function)(void), void *arguments, size_t size);
#define __builtin_apply applyArguments
#endif

typedef struct {
  long words[5];
} Big;

@protocol Sums
- (long)sum:(long)a:(long)b:(long)c:(long)d:(long)e:(long)f:(long)g:(long)h;
- (double)scale:(double)value by:(float)factor;
- (Big)bigFrom:(long)first;
- (long)unknown;
@end

@interface Worker : Root
@end
@implementation Worker
- (long)sum:(long)a:(long)b:(long)c:(long)d:(long)e:(long)f:(long)g:(long)h {
  return a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f + 7 * g + 8 * h;
}
- (double)scale:(double)value by:(float)factor {
  return value * factor;
}
- (Big)bigFrom:(long)first {
  return (Big){{first, 2, 3, 4, 5}};
}
@end

static SEL missed;

// It passes each message to Worker's method, with the arguments as they are.
@interface Relay : Root
@end
@implementation Relay
- (void *)forward:(SEL)selector:(void *)arguments {
  static __thread char result[256] __attribute__((aligned(16)));
  missed = selector;
  Method method = class_getInstanceMethod(objc_getClass("Worker"), selector);
  if (!method)
    return NULL;
  // The block of result registers, of at most 96 bytes, would end with this frame.
  return memcpy(
      result, __builtin_apply((void (*)(void))method_getImplementation(method), arguments, 64), 96);
}
+ (void *)forward:(SEL)selector:(void *)arguments {
  @throw self;
}
@end

@interface Complainer : Root
@end
@implementation Complainer
- (id)doesNotRecognize:(SEL)selector {
  missed = selector;
  return nil;
}
@end

TEST(forward_can_apply_the_arguments_and_return_the_result) {
  id<Sums> relay = [Relay new];
  CHECK_EQUAL([relay sum:1:10:100:1000:10000:100000:1000000:10000000], 87654321);
  CHECK([relay scale:1.5 by:4] == 6);
}

TEST(forward_may_return_null_for_zero) {
  CHECK_EQUAL([(id<Sums>)[Relay new] unknown], 0);
  CHECK(sel_isEqual(missed, @selector(unknown)));
}

TEST(forward_fills_a_result_in_memory) {
  const Big big = [(id<Sums>)[Relay new] bigFrom:7];
  CHECK(big.words[0] == 7 && big.words[4] == 5);
}

TEST(forward_may_throw) {
  id caught = nil;
  @try {
    [(id<Sums>)objc_getClass("Relay") unknown];
  } @catch (id thrown) {
    caught = thrown;
  }
  CHECK(caught == (id)objc_getClass("Relay"));
}

TEST(does_not_recognize_is_sent_to_a_class_that_does_not_forward) {
  CHECK_EQUAL([(id<Sums>)[Complainer new] unknown], 0);
  CHECK(sel_isEqual(missed, @selector(unknown)));
}

TEST(any_other_class_aborts_and_names_the_message) {
  CHECK_DIES("unknown", [(id<Sums>)[Worker new] unknown]);
}
