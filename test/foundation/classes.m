// Needs: arc
#import "early.h"
#import "support.h"

@interface NSString (Shouting)
@property(readonly) NSString *shouted;
@end

@implementation NSString (Shouting)
- (NSString *)shouted {
  return [self.uppercaseString stringByAppendingString:@"!"];
}
@end

@interface NSObject (Naming)
+ (NSString *)spokenName;
@end

@implementation NSObject (Naming)
+ (NSString *)spokenName {
  return NSStringFromClass(self).shouted;
}
@end

POOLED_TEST(categories_reach_literals_and_the_foundations_objects) {
  CHECK_SAME(@"hey".shouted, @"HEY!");
  CHECK_SAME([@12 stringValue].shouted, @"12!");
  CHECK_SAME([NSDate spokenName], @"NSDATE!");
}

@interface Countdown : NSArray
@end

@implementation Countdown
- (instancetype)init {
  return self;
}
- (NSUInteger)count {
  return 3;
}
- (id)objectAtIndex:(NSUInteger)index {
  return @(3 - index);
}
@end

@interface Echo : NSString
@end

@implementation Echo
- (instancetype)init {
  return self;
}
- (NSUInteger)length {
  return 2;
}
- (unichar)characterAtIndex:(NSUInteger)index {
  return "ho"[index];
}
@end

POOLED_TEST(a_class_cluster_takes_a_new_member) {
  CHECK_SAME([[Countdown new] componentsJoinedByString:@"-"], @"3-2-1");
  int sum = 0;
  for (NSNumber *each in [Countdown new])
    sum += each.intValue;
  CHECK_EQUAL(sum, 6);
  CHECK_SAME(@{@"ho" : @1} [[Echo new]], @1);
}

@interface Skipping : NSScanner
@end

@implementation Skipping {
@public
  long own;
}
@end

@interface NSNotificationQueue (Peeking)
@end

@implementation NSNotificationQueue (Peeking)
- (id)peekedCenter {
  return _center;
}
@end

@interface Dial : Gauge
@property id own;
@end

@implementation Dial
- (void)turn {
  level += 4;
  mode += 1;
  isOn = 1;
}
@end

POOLED_TEST(the_ivars_of_gccs_classes_are_in_reach) {
  CHECK([[NSNotificationQueue defaultQueue] peekedCenter] == [NSNotificationCenter defaultCenter]);
  Dial *dial = [Dial new];
  dial.own = @"own";
  [dial turn];
  CHECK_EQUAL([dial reading], 761);
  CHECK_SAME(dial.own, @"own");

  Skipping *scanner = [[Skipping alloc] initWithString:@"12 34"];
  scanner->own = -1;
  int number = 0;
  CHECK([scanner scanInt:NULL] && [scanner scanInt:&number] && number == 34 && scanner->own == -1);
}

@interface Person : Tracked {
  id _secret;
}
@property(copy) NSString *name;
@property int age;
@property bool known;
@property NSRange span;
@property Person *friend;
@property(copy) int (^answer)(void);
@end

@implementation Person
- (NSRect)frameScaledBy:(double)factor named:(NSString *)name {
  return NSMakeRect(factor, self.age * factor, (CGFloat)name.length, 4);
}
@end

POOLED_TEST(key_value_coding_reads_and_writes_properties_and_ivars) {
  @autoreleasepool {
    Person *person = [Person new];
    [person setValuesForKeysWithDictionary:@{
      @"age" : @40,
      @"known" : @YES,
      @"friend" : [Person new],
      @"secret" : [Tracked new],
      @"span" : [NSValue valueWithRange:NSMakeRange(1, 2)]
    }];
    [person setValue:@"Ada" forKeyPath:@"friend.name"];
    CHECK(person.age == 40 && person.known && person.span.length == 2 && living == 3);
    CHECK_SAME([person valueForKeyPath:@"friend.name"], @"Ada");
    CHECK_SAME(([@[ person, person.friend ] valueForKeyPath:@"@sum.age"]), @40);
    CHECK_RAISES(NSUndefinedKeyException, [person valueForKey:@"height"]);
  }
  CHECK_EQUAL(living, 0);
}

@interface Watcher : NSObject
@property NSMutableArray *seen;
@end

@implementation Watcher
- (void)observeValueForKeyPath:(NSString *)path
                      ofObject:(id)object
                        change:(NSDictionary *)change
                       context:(void *)context {
  [self.seen addObject:@[ path, change[NSKeyValueChangeNewKey] ]];
}
@end

POOLED_TEST(key_value_observing_sees_synthesized_setters) {
  Watcher *watcher = [Watcher new];
  watcher.seen = [NSMutableArray new];
  __weak Person *weak;
  @autoreleasepool {
    Person *person = [Person new];
    weak = person;
    person.friend = [Person new];
    for (NSString *path in @[ @"age", @"name" ])
      [person addObserver:watcher forKeyPath:path options:NSKeyValueObservingOptionNew context:0];
    person.age = 5;
    person.name = @"Eve";
    CHECK(person.class == [Person class] && weak == person);
    for (NSString *path in @[ @"age", @"name" ])
      [person removeObserver:watcher forKeyPath:path];
    person.age = 6;
  }
  CHECK_SAME(watcher.seen, @[ @[ @"age", @5 ], @[ @"name", @"Eve" ] ]);
  CHECK(!weak && living == 0);
}

POOLED_TEST(an_invocation_passes_arguments_and_results) {
  Person *person = [Person new];
  person.age = 10;
  SEL selector = @selector(frameScaledBy:named:);
  NSInvocation *call =
      [NSInvocation invocationWithMethodSignature:[person methodSignatureForSelector:selector]];
  double factor = 1.5;
  __unsafe_unretained NSString *name = @"abc";
  call.selector = selector;
  [call setArgument:&factor atIndex:2];
  [call setArgument:(void *)&name atIndex:3];
  [call invokeWithTarget:person];
  NSRect result;
  [call getReturnValue:&result];
  CHECK(NSEqualRects(result, NSMakeRect(1.5, 15, 3, 4)));
}

@interface Relay : NSProxy
@property id target;
@property SEL last;
@end

@implementation Relay
- (NSMethodSignature *)methodSignatureForSelector:(SEL)selector {
  return [self.target methodSignatureForSelector:selector];
}
- (void)forwardInvocation:(NSInvocation *)invocation {
  self.last = invocation.selector;
  [invocation invokeWithTarget:self.target];
}
@end

POOLED_TEST(a_proxy_forwards_invocations) {
  @autoreleasepool {
    Relay *relay = [Relay alloc];
    relay.target = [Person new];
    Person *person = (id)relay;
    person.age = 2;
    CHECK(relay.last == @selector(setAge:));
    CHECK([person frameScaledBy:3 named:@"x"].origin.y == 6);
    int captured = 42;
    person.answer = ^{
      return captured;
    };
    CHECK_EQUAL(person.answer(), 42);
  }
  CHECK_EQUAL(living, 0);
}

@interface Deputy : NSObject
@property id target;
@end

@implementation Deputy
- (id)forwardingTargetForSelector:(SEL)selector {
  return self.target;
}
@end

POOLED_TEST(a_forwarding_target_needs_no_signature) {
  Deputy *deputy = [Deputy new];
  CHECK_RAISES(NSInvalidArgumentException, [(Person *)deputy age]);
  deputy.target = [Person new];
  [(Person *)deputy setAge:3];
  CHECK([(Person *)deputy frameScaledBy:2 named:@""].origin.y == 6);
  CHECK(NSSelectorFromString(@"setAge:") == @selector(setAge:));
}
