// Needs: arc
#import "support.h"

POOLED_TEST(the_foundation_calls_blocks) {
  __block long sum = 0;
  NSArray *sorted = [@[ @3, @1, @2 ] sortedArrayUsingComparator:^(id one, id other) {
    return [one compare:other];
  }];
  [sorted enumerateObjectsUsingBlock:^(id each, NSUInteger index, BOOL *stop) {
    sum = sum * 10 + [each intValue];
    *stop = index == 1;
  }];
  [@{
    @"key" : @7
  } enumerateKeysAndObjectsUsingBlock:^(id key, id value, BOOL *stop) {
    sum = sum * 100 + (long)[key length] * 10 + [value intValue];
    *stop = YES;
  }];
  CHECK_EQUAL(sum, 1237);
}

// Each of these hands over a block on its stack, which alone keeps an object.
static int calls;
#define KEEPER(name, Result, ...)                                                                  \
  __attribute__((noinline)) static Result name(void) {                                             \
    Tracked *captured = [Tracked new];                                                             \
    return __VA_ARGS__;                                                                            \
  }
#define COUNT_CALL calls += [captured isKindOfClass:[Tracked class]]

KEEPER(inArray, NSArray *, [NSArray arrayWithObject:^{
         COUNT_CALL;
       }])
KEEPER(inOperation, NSOperation *, [NSBlockOperation blockOperationWithBlock:^{
         COUNT_CALL;
       }])
KEEPER(inPredicate, NSPredicate *,
       [NSPredicate predicateWithBlock:^BOOL(id object, NSDictionary *bindings) {
         return COUNT_CALL;
       }])
KEEPER(inObserver, id,
       [[NSNotificationCenter defaultCenter] addObserverForName:@"ping"
                                                         object:nil
                                                          queue:nil
                                                     usingBlock:^(NSNotification *note) {
                                                       COUNT_CALL;
                                                     }])
KEEPER(inTimer, NSTimer *,
       [NSTimer scheduledTimerWithTimeInterval:0
                                       repeats:NO
                                         block:^(NSTimer *timer) {
                                           COUNT_CALL;
                                         }])

POOLED_TEST(the_foundation_keeps_blocks_and_lets_them_go) {
  @autoreleasepool {
    NSArray *array = inArray();
    NSOperation *operation = inOperation();
    ((void (^)(void))array[0])();
    [operation start];
    for (NSTimer *timer = inTimer(); timer.isValid;)
      [[NSRunLoop currentRunLoop] runUntilDate:[NSDate dateWithTimeIntervalSinceNow:0.01]];
    CHECK_EQUAL(calls, 3);
  }
  CHECK_EQUAL(living, 0);
}

POOLED_TEST(notifications_and_predicates_call_their_blocks_later) {
  id observer = inObserver();
  NSPredicate *predicate = inPredicate();
  [[NSNotificationCenter defaultCenter] postNotificationName:@"ping" object:nil];
  [[NSNotificationCenter defaultCenter] removeObserver:observer];
  [[NSNotificationCenter defaultCenter] postNotificationName:@"ping" object:nil];
  CHECK([predicate evaluateWithObject:@1]);
  CHECK_EQUAL(calls, 2);
}

POOLED_TEST(a_block_is_an_object_of_the_foundation) {
  int captured = 4;
  for (id block in @[
         ^{
           return 4;
         },
         ^{
           return captured;
         }
       ]) {
    CHECK([block isKindOfClass:[NSObject class]] && [block description].length);
    CHECK_EQUAL(((int (^)(void))[@{@"key" : [block copy]} objectForKey:@"key"])(), 4);
  }
}

@interface Squaring : NSOperation
@property int number;
@property Tracked *baggage;
@end

@implementation Squaring
- (void)main {
  self.number *= self.number;
}
@end

POOLED_TEST(a_queue_runs_subclasses_and_blocks_in_order_of_dependence) {
  NSOperationQueue *queue = [NSOperationQueue new];
  // In Base 1.28, two threads that stop observing one operation may both release its observers.
  queue.maxConcurrentOperationCount = 1;
  [queue setSuspended:YES];
  __block atomic_int total = 0;
  for (int i = 1; i <= 20; ++i)
    @autoreleasepool {
      Squaring *square = [Squaring new];
      square.number = i;
      NSOperation *add = [NSBlockOperation blockOperationWithBlock:^{
        total += square.number;
      }];
      [add addDependency:square];
      [queue addOperation:add];
      [queue addOperation:square];
    }
  [queue setSuspended:NO];
  [queue waitUntilAllOperationsAreFinished];
  CHECK_EQUAL(total, 2870);
}

POOLED_TEST(an_operation_releases_its_ivars_and_calls_its_completion_block) {
  __block bool completed = false;
  @autoreleasepool {
    Squaring *square = [Squaring new];
    square.baggage = [Tracked new];
    square.completionBlock = ^{
      completed = true;
    };
    [square start];
  }
  CHECK(completed && living == 0);
}

@interface Worker : NSObject
@property NSMutableArray *results;
@end

@implementation Worker
- (void)work:(id)shared {
  for (int i = 0; i < 5000; ++i)
    @autoreleasepool {
      HELD NSArray *list = @[ shared, [Tracked new] ];
      @synchronized(self) {
        self.results[0] = @([self.results[0] intValue] + 1);
      }
    }
  [self performSelectorOnMainThread:@selector(note:) withObject:@"done" waitUntilDone:NO];
}
- (void)note:(NSString *)text {
  CHECK([NSThread isMainThread]);
  @synchronized(self) {
    [self.results addObject:text];
  }
}
@end

POOLED_TEST(threads_share_objects_and_report_to_the_main_thread) {
  Worker *worker = [Worker new];
  worker.results = [@[ @0 ] mutableCopy];
  HELD id shared = [Tracked new];
  for (int i = 0; i < 3; ++i)
    [NSThread detachNewThreadSelector:@selector(work:) toTarget:worker withObject:shared];
  while (worker.results.count < 4)
    [[NSRunLoop currentRunLoop] runUntilDate:[NSDate dateWithTimeIntervalSinceNow:0.01]];
  CHECK_SAME(worker.results, @[ @15000, @"done", @"done", @"done" ]);
  CHECK_EQUAL(living, 1);
}

@interface Refusal : NSException
@end

@implementation Refusal
@end

POOLED_TEST(exceptions_cross_the_foundation_in_both_directions) {
  CHECK_RAISES(NSRangeException, (void)@[ @1 ][4]);
  CHECK_RAISES(NSInvalidArgumentException, [(id)[NSObject new] count]);
  bool cleaned = false;
  @try {
    @try {
      [@[ @1 ] enumerateObjectsUsingBlock:^(id each, NSUInteger i, BOOL *stop) {
        HELD id local = [Tracked new];
        @throw [[Refusal alloc] initWithName:@"no" reason:@"because" userInfo:@{@"at" : each}];
      }];
    } @finally {
      cleaned = true;
    }
    CHECK(false);
  } @catch (Refusal *refusal) {
    CHECK(cleaned && living == 0);
    CHECK_SAME(refusal.userInfo[@"at"], @1);
  }
}

POOLED_TEST(the_foundation_catches_what_the_program_throws) {
  NSNotificationCenter *center = [NSNotificationCenter defaultCenter];
  HELD id observer = [center addObserverForName:@"ping"
                                         object:nil
                                          queue:nil
                                     usingBlock:^(NSNotification *note) {
                                       [NSException raise:@"Trouble" format:@"number %d", 7];
                                     }];
  CHECK_WARNS("number 7", [center postNotificationName:@"ping" object:nil]);
}

static void reportAndAbort(NSException *exception) {
  fprintf(stderr, "handled %s\n", exception.name.UTF8String);
  abort();
}

POOLED_TEST(an_uncaught_exception_reaches_the_foundations_handler) {
  NSSetUncaughtExceptionHandler(reportAndAbort);
  CHECK_DIES("handled Loose", @throw [NSException exceptionWithName:@"Loose"
                                                             reason:nil
                                                           userInfo:nil]);
}
