// Blocks without ARC, where a program sees them move to the heap.
// Needs: blocks
#include "events.h"

#include <Block.h>
#include <Block_private.h>
#include <objc/NSObject.h>
#include <objc/objc-arc.h>
#include <objc/runtime.h>

typedef int (^Action)(void);

@interface Box : NSObject {
  Action action, quickAction;
}
@property(copy) Action action;
@property(nonatomic, copy) Action quickAction;
@end

@implementation Box
@synthesize action, quickAction;
- (void)dealloc {
  log_event("dealloc");
  self.action = self.quickAction = nil;
  [super dealloc];
}
@end

static const Action constant = ^{
  return 1;
};

TEST(a_global_block_is_its_own_copy_and_is_never_freed) {
  CHECK(Block_copy(constant) == constant && [constant copy] == constant);
  for (int round = 0; round < 5; ++round)
    Block_release(constant);
  [constant release];
  CHECK(constant() == 1 && !_Block_copy(NULL));
  _Block_release(NULL);
}

TEST(a_stack_block_is_copied_once_and_then_counted) {
  Box *box = [Box new];
  Action stack = ^{
    return (int)[box retainCount];
  };
  CHECK([stack retain] == stack && stack() == 1);
  [stack release];
  Action heap = [stack copy];
  CHECK(heap != stack && heap() == 2 && Block_copy(heap) == heap && [heap retain] == heap);
  CHECK(objc_retainBlock(heap) == heap && [heap retainCount] == 4);
  [box release];
  for (int round = 0; round < 70000; ++round)
    [heap retain];
  for (int round = 0; round < 70001; ++round)
    Block_release(heap);
  [heap release];
  objc_release(heap);
  CHECK_EVENTS("");
  void *pool = objc_autoreleasePoolPush();
  [heap autorelease];
  objc_autoreleasePoolPop(pool);
  CHECK_EVENTS("dealloc");
}

TEST(a_block_is_an_object_with_weak_references_and_associations) {
  const int seven = 7;
  __block int result = 0;
  id weak = nil, value = [Box new], heap = [^{
                                      return result = seven;
                                    } copy];
  CHECK([heap isKindOfClass:[NSObject class]] && [(id)constant isKindOfClass:[heap superclass]]);
  objc_setAssociatedObject(heap, &weak, value, OBJC_ASSOCIATION_RETAIN);
  [value release];
  CHECK(objc_initWeak(&weak, heap) == heap);
  @synchronized(heap) {
    CHECK(((Action)heap)() == 7 && result == 7);
  }
  Block_release(heap);
  CHECK(!weak);
  CHECK_EVENTS("dealloc");
}

static void make_pair(Action *increment, Action *read) {
  __block int shared = 10;
  *increment = Block_copy(^{
    return ++shared;
  });
  shared += 10;
  *read = Block_copy(^{
    return shared;
  });
  CHECK((*increment)() == 21 && shared == 21);
}

TEST(blocks_and_their_frame_share_a_block_variable_that_outlives_the_frame) {
  Action increment, read;
  make_pair(&increment, &read);
  CHECK_EQUAL(increment(), 22);
  Block_release(increment);
  CHECK_EQUAL(read(), 22);
  Block_release(read);
}

TEST(a_block_variable_does_not_retain_its_object) {
  __block Box *box = [Box new];
  Action action = Block_copy(^{
    return (int)[box retainCount];
  });
  CHECK_EQUAL(action(), 1);
  Block_release(action);
  CHECK_EVENTS("");
  [box release];
}

static void give_nested_blocks(Box *box, Box *captured) {
  Action inner = ^{
    return (int)[captured retainCount];
  };
  box.action = ^{
    return inner() * 10;
  };
  box.quickAction = inner;
}

TEST(a_copy_property_copies_a_block_and_the_blocks_it_captures) {
  void *pool = objc_autoreleasePoolPush();
  Box *box = [[Box new] autorelease], *captured = [Box new];
  give_nested_blocks(box, captured);
  [captured release];
  CHECK(box.action() == 20 && box.quickAction() == 2);
  objc_autoreleasePoolPop(pool);
  CHECK_EVENTS("dealloc dealloc");
}

TEST(a_block_has_a_signature_with_or_without_helpers) {
  id object = [Box class];
  CHECK_TEXT(_Block_signature(constant), "i8@?0");
  CHECK_TEXT(_Block_signature(^(double amount) {
               return object ? amount : 0;
             }),
             "d16@?0d8");
}

@interface NSBlock : NSObject
@end
@implementation NSBlock (Named)
- (const char *)kind {
  return object_getClassName(self);
}
@end

TEST(the_block_classes_have_apples_names_and_answer_to_those_of_libobjc2) {
  const int number = constant();
  const Action local = ^{
    return number;
  };
  id copy = [(id)local copy];
  CHECK_TEXT([(id)constant kind], "__NSGlobalBlock__");
  CHECK_TEXT([(id)local kind], "__NSStackBlock__");
  CHECK_TEXT([copy kind], "__NSMallocBlock__");
  CHECK([copy isKindOfClass:objc_getClass("NSBlock")] &&
        [copy superclass] == objc_getClass("_NSBlock"));
  CHECK([copy class] == objc_getClass("_NSConcreteMallocBlock"));
  [copy release];
}

TEST(a_block_says_whether_its_result_takes_the_first_argument) {
  typedef struct {
    long items[8];
  } Large;
  Large (^large)(void) = ^{
    return (Large){{1}};
  };
  CHECK(!_Block_use_stret((void *)constant));
#ifdef __x86_64__
  CHECK(_Block_use_stret((void *)large));
#else
  CHECK(!_Block_use_stret((void *)large));
#endif
}
