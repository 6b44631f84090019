// Accessors and return values, as ARC compiles them.
#include "classes.h"

typedef struct {
  double x, y, width, height;
} Frame;

@interface Holder : Root
@property(atomic, strong) id guarded;
@property(nonatomic, strong) id plain;
@property(nonatomic, weak) id weak;
@property(atomic) Frame frame;
@end
@implementation Holder
@end

@interface Product : Root
+ (instancetype)product;
@end
@implementation Product
+ (instancetype)product {
  return [[self alloc] init];
}
@end

// A runtime with no return-value handshake leaves results in the pool, so each batch drains it.
enum { PoolLength = 100 };
#define TIMED_IN_POOLS(statements)                                                                 \
  TIMED_BATCH(PoolLength) {                                                                        \
    @autoreleasepool {                                                                             \
      for (int i = 0; i < PoolLength; ++i) {                                                       \
        statements;                                                                                \
      }                                                                                            \
    }                                                                                              \
  }

CASE("arc/factory", "ARC factory method", .target = 3) {
  TIMED_IN_POOLS(id product = [Product product]; EXPECT(product));
}

// Alternates two values, since storing the same one again takes a short cut.
#define TIME_PROPERTY(name)                                                                        \
  Holder *holder = [[Holder alloc] init];                                                          \
  id values[] = {[[Small alloc] init], [[Small alloc] init]};                                      \
  TIMED_IN_POOLS(holder.name = values[i & 1]; EXPECT(holder.name == values[i & 1]))

CASE("property/atomic", "atomic property, set + get", .target = 3) { TIME_PROPERTY(guarded); }

CASE("property/nonatomic", "nonatomic property, set + get") { TIME_PROPERTY(plain); }

CASE("property/weak", "weak property, set + get") { TIME_PROPERTY(weak); }

CASE("property/struct", "atomic struct property, set + get") {
  Holder *holder = [[Holder alloc] init];
  TIMED {
    holder.frame = (Frame){1, 2, 3, 4};
    EXPECT(holder.frame.height == 4);
  }
}
