// Small programs in everyday ARC style, which mix allocation, counting and sends.
#include "classes.h"

@interface Tree : Root
@property(nonatomic, strong) Tree *left, *right;
@end

@implementation Tree
+ (instancetype)treeOfDepth:(int)depth {
  Tree *tree = [[self alloc] init];
  if (depth > 1) {
    tree.left = [self treeOfDepth:depth - 1];
    tree.right = [self treeOfDepth:depth - 1];
  }
  return tree;
}
- (long)count {
  return 1 + [self.left count] + [self.right count];
}
@end

CASE("program/trees", "ARC program: binary trees, per node", .target = 2.5) {
  enum { Depth = 12, Nodes = (1 << Depth) - 1 };
  TIMED_BATCH(Nodes) {
    @autoreleasepool {
      EXPECT([[Tree treeOfDepth:Depth] count] == Nodes);
    }
  }
}

@class Number;

@protocol Expression
- (Number *)evaluateWith:(Number *)variable;
@end

@interface Number : Root <Expression>
@property(nonatomic) long value;
@end

@implementation Number
+ (instancetype)numberWithValue:(long)value {
  Number *number = [[self alloc] init];
  number.value = value;
  return number;
}
- (Number *)evaluateWith:(Number *)variable {
  return self;
}
@end

@interface Variable : Root <Expression>
@end

@implementation Variable
- (Number *)evaluateWith:(Number *)variable {
  return variable;
}
@end

@interface Sum : Root <Expression>
@property(nonatomic, strong) id<Expression> left, right;
@end

@implementation Sum
- (long)combine:(long)left with:(long)right {
  return left + right;
}
- (Number *)evaluateWith:(Number *)variable {
  Number *left = [self.left evaluateWith:variable];
  Number *right = [self.right evaluateWith:variable];
  return [Number numberWithValue:[self combine:left.value with:right.value]];
}
@end

@interface Maximum : Sum
@end

@implementation Maximum
- (long)combine:(long)left with:(long)right {
  return left > right ? left : right;
}
@end

// Sums of maxima of sums, down to x + 1.
static id<Expression> makeExpression(int depth) {
  Sum *operation = depth % 2 ? [[Sum alloc] init] : [[Maximum alloc] init];
  operation.left = depth > 1 ? makeExpression(depth - 1) : [[Variable alloc] init];
  operation.right = depth > 1 ? makeExpression(depth - 1) : [Number numberWithValue:1];
  return operation;
}

CASE("program/evaluator", "ARC program: evaluator, per node", .target = 2.5) {
  enum { Depth = 8, Nodes = (2 << Depth) - 1 };
  @autoreleasepool {
    id<Expression> expression = makeExpression(Depth);
    TIMED_BATCH(Nodes) {
      @autoreleasepool {
        EXPECT([expression evaluateWith:[Number numberWithValue:2]].value == 24);
      }
    }
  }
}

@interface Observer : Root
@property(nonatomic, strong) Number *latest;
@property(nonatomic) long total;
@end

@implementation Observer
- (void)observe:(Number *)event {
  self.latest = event;
  self.total += event.value;
}
@end

@interface Subscription : Root
@property(nonatomic, weak) Observer *observer;
@property(nonatomic, strong) Subscription *next;
@end

@implementation Subscription
@end

CASE("program/observers", "ARC program: weak observers, per event", .target = 2.5) {
  enum { Observers = 64 };
  Observer *observers[Observers];
  Subscription *first = nil;
  for (int i = 0; i < Observers; ++i) {
    Subscription *subscription = [[Subscription alloc] init];
    subscription.observer = observers[i] = [[Observer alloc] init];
    subscription.next = first;
    first = subscription;
  }
  long rounds = 0;
  TIMED_BATCH(Observers) {
    @autoreleasepool {
      for (Subscription *each = first; each; each = each.next)
        [each.observer observe:[Number numberWithValue:1]];
    }
    ++rounds;
  }
  EXPECT(observers[0].total == rounds);
}
