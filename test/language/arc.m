// What clang emits under ARC.
// Needs: arc blocks
#include "events.h"

#include <objc/NSObject.h>
#include <objc/objc-arc.h>
#include <objc/runtime.h>

#define NOINLINE __attribute__((noinline))

static int deaths;

@interface Node : NSObject {
@public
  id pair[2];
  __unsafe_unretained id unretained;
}
@property(strong) Node *next;
@property(weak) Node *previous;
@property(copy) int (^action)(void);
@property(copy) id anything;
@end

@implementation Node
+ (instancetype)node {
  return [[self alloc] init];
}
- (void)dealloc {
  COUNT_ONE(deaths);
}
@end

TEST(a_strong_variable_keeps_its_object_until_it_is_overwritten_or_ends) {
  {
    __attribute__((objc_precise_lifetime)) Node *node = [Node new];
    node.next = [Node new];
    node->pair[1] = [Node new];
    node.next = [Node new];
    CHECK_EQUAL(deaths, 1);
  }
  CHECK_EQUAL(deaths, 4);
}

static Node *global;

#if __has_feature(thread_sanitizer)
SKIPPED_TEST(returned_objects, "ThreadSanitizer takes away the tail calls that the handshake needs")
#else
NOINLINE static Node *global_node(void) { return global; }

TEST(a_returned_object_skips_the_pool) {
  @autoreleasepool {
    global = [Node node];
    global = [Node node];
    CHECK_EQUAL(deaths, 1);
    global_node().next = [Node node];
    global = global.next;
    CHECK_EQUAL(deaths, 2);
    global = nil;
    CHECK_EQUAL(deaths, 3);
  }
}

#ifdef __OPTIMIZE__
static void *log_autorelease(void *self, SEL selector) {
  log_event(sel_getName(selector));
  return ((void *(*)(void *))(void (*)(void))_objc_rootAutorelease)(self);
}

TEST(a_returned_object_that_is_claimed_is_not_sent_autorelease) {
  // A call that the dynamic linker has yet to bind cannot be recognised in advance.
  global = [Node node];
  class_addMethod([Node class], sel_registerName("autorelease"), MINIOBJC_IMP(log_autorelease),
                  "@@:");
  @autoreleasepool {
    global = [Node node];
    global = nil;
    CHECK_EQUAL(deaths, 2);
    CHECK_EVENTS("");
    ((void *(*)(id, SEL))objc_msgSend)([Node class], @selector(node));
    CHECK_EVENTS("autorelease");
  }
  CHECK_EQUAL(deaths, 3);
}
#endif

TEST(a_returned_object_that_is_ignored_skips_the_pool) {
  @autoreleasepool {
    [Node node];
    CHECK_EQUAL(deaths, 1);
  }
}

TEST(an_object_returned_to_code_without_arc_lives_until_the_pool_ends) {
  @autoreleasepool {
    void *node = ((void *(*)(Class, SEL))objc_msgSend)([Node class], @selector(node));
    global = [Node node];
    global = (__bridge Node *)node;
    global = nil;
    CHECK_EQUAL(deaths, 1);
  }
  CHECK_EQUAL(deaths, 2);
}
#endif

NOINLINE static void make_node(Node *__autoreleasing *result) { *result = [Node new]; }

TEST(an_out_parameter_lives_until_its_pool_ends) {
  @autoreleasepool {
    @autoreleasepool {
      Node *node;
      make_node(&node);
      CHECK(node);
      node = nil;
      CHECK_EQUAL(deaths, 0);
    }
    CHECK_EQUAL(deaths, 1);
  }
}

TEST(bridged_casts_move_a_reference_out_of_arc_and_back) {
  void *reference = (__bridge_retained void *)[Node new];
  CHECK_EQUAL(deaths, 0);
  (void)(__bridge_transfer id)reference;
  CHECK_EQUAL(deaths, 1);
}

typedef struct {
  Node *strong;
  __weak Node *weak;
} Links;

NOINLINE static Links passed_through(Links links) { return links; }

TEST(a_struct_copies_and_moves_its_references) {
  global = [Node new];
  Links links = passed_through((Links){[Node new], global}), copy = links;
  links.strong = nil;
  CHECK(copy.strong && copy.weak == global && deaths == 0);
  global = nil;
  CHECK(!links.weak && !copy.weak && deaths == 1);
}

TEST(weak_variables_and_properties_become_nil) {
  Node *node = [Node new];
  global = [Node new];
  __weak Node *weak = global;
  __weak Node *copy = weak;
  node.previous = global;
  @autoreleasepool {
    CHECK(weak == global && copy == global && node.previous == global);
  }
  global = nil;
  CHECK(!weak && !copy && !node.previous);
}

TEST(an_object_that_dies_takes_its_weak_ivars_out_of_the_table) {
  global = [Node new];
  for (int round = 0; round < 100; ++round)
    [Node new].previous = global;
  Node *reused = [Node new];
  reused.next = global;
  global = reused.next = nil;
  CHECK_EQUAL(deaths, 101);
}

@interface Fading : Node
@end

@implementation Fading
- (void)dealloc {
  __weak id weak = self;
  self.next.previous = self;
  log_event(!weak && !self.next.previous ? "nil" : "alive");
  void (^block)(void) = ^{
    log_event(self.next ? "intact" : "destroyed");
  };
  block();
}
@end

TEST(dealloc_sees_its_ivars_can_capture_self_and_gets_nil_for_a_weak_self) {
  @autoreleasepool {
    [Fading new].next = [Node new];
  }
  CHECK_EVENTS("nil intact");
  CHECK_EQUAL(deaths, 2);
}

TEST(a_copy_of_an_object_owns_what_its_ivars_say) {
  Node *copy;
  global = [Node new];
  @autoreleasepool {
    Node *original = [Node new];
    original.next = [Node new];
    original->pair[1] = [Node new];
    original->unretained = original.previous = global;
    copy = object_copy(original, 0);
  }
  CHECK_EQUAL(deaths, 1);
  global = nil;
  @autoreleasepool {
    CHECK(deaths == 2 && !copy.previous && copy.next && copy->pair[1]);
  }
  copy = nil;
  CHECK_EQUAL(deaths, 5);
}

typedef struct {
  long number;
  id strong;
  __weak id weak;
  __unsafe_unretained id unretained;
  id last;
} Mixture;

@interface Linked : NSObject {
@public
  Mixture links[2];
}
@end
@implementation Linked
@end

#ifdef __OBJC_GNUSTEP_RUNTIME_ABI__
TEST(an_object_is_not_copied_if_nothing_says_what_its_structs_own) {
  CHECK_WARNS("class Linked does not say which objects its ivar links owns",
              CHECK(!object_copy([Linked new], 0)));
}
#else
TEST(a_copy_of_an_object_owns_what_its_structs_do) {
  Linked *copy;
  global = [Node new];
  @autoreleasepool {
    Linked *original = [Linked new];
    original->links[0].last = [Node new];
    original->links[1].strong = [Node new];
    original->links[1].unretained = original->links[1].weak = global;
    original->links[1].number = 16;
    copy = object_copy(original, 0);
  }
  CHECK_EQUAL(deaths, 0);
  global = nil;
  CHECK(deaths == 1 && !copy->links[1].weak && copy->links[1].number == 16);
  copy = nil;
  CHECK_EQUAL(deaths, 3);
  CHECK_TEXT((const char *)class_getIvarLayout([Linked class]), "\x11\x21\x11\x21");
  CHECK_TEXT((const char *)class_getWeakIvarLayout([Linked class]), "\x21\x41");
}
#endif

TEST(the_ivar_layout_shows_strong_and_weak_words) {
  // pair, unretained, _next, _previous, _action, _anything
  CHECK_TEXT((const char *)class_getIvarLayout([Node class]), "\x02\x11\x12");
  CHECK_TEXT((const char *)class_getWeakIvarLayout([Node class]), "\x41");
}

NOINLINE static int (^make_counter(Node *node))(void) {
  __block int count = 0;
  __block Node *kept = node;
  __block __weak Node *watched = global;
  return ^{
    return kept && watched ? ++count : -1;
  };
}

TEST(a_block_keeps_its_strong_captures_and_not_its_weak_ones) {
  @autoreleasepool {
    Node *holder = [Node new];
    global = [Node new];
    holder.action = make_counter([Node new]);
    CHECK(holder.action() == 1 && holder.action() == 2 && deaths == 0);
    global = nil;
    CHECK(holder.action() == -1 && deaths == 1);
  }
  CHECK_EQUAL(deaths, 3);
}

TEST(a_block_in_a_copy_property_of_any_type_outlives_its_frame) {
  global = [Node new];
  for (int number = 6; number < 7; ++number)
    global.anything = ^{
      return number * 7;
    };
  CHECK_EQUAL(((int (^)(void))global.anything)(), 42);
}

enum { lives = 10000 };
static __weak int (^weak_block)(void);

static void make_or_call(int thread) {
  for (int life = 0; thread == 0 && life < lives; ++life) {
    Node *node = [Node new];
    __attribute__((objc_precise_lifetime)) int (^block)(void) = ^{
      return (int)[node isKindOfClass:[Node class]];
    };
    weak_block = block;
  }
  while (CURRENT(deaths) < lives) {
    int (^block)(void) = weak_block;
    CHECK(!block || block());
  }
}

TEST(a_weak_load_of_a_block_that_races_its_last_release_gives_a_live_block_or_nil) {
  run_threads(2, make_or_call);
  CHECK(deaths == lives && !weak_block);
}

@protocol Marked
@end
@interface Fading (Marked) <Marked>
@end
@implementation Fading (Marked)
@end

TEST(classes_are_enumerated_by_image_name_protocol_and_superclass) {
  const objc_class_visitor log_name = ^(Class cls, BOOL *stop) {
    log_event(class_getName(cls));
    *stop = NO;
  };
  objc_registerClassPair(objc_allocateClassPair([Node class], "Made", 0));
  objc_enumerateClasses(NULL, "No", NULL, Nil, log_name);
  objc_enumerateClasses(NULL, NULL, @protocol(Marked), Nil, log_name);
  objc_enumerateClasses(NULL, NULL, NULL, [Node class], log_name);
  objc_enumerateClasses(OBJC_DYNAMIC_CLASSES, NULL, NULL, Nil, log_name);
  CHECK_EVENTS("Node Fading Fading Made");
  objc_enumerateClasses(NULL, NULL, NULL, Nil, ^(Class cls, BOOL *stop) {
    log_event("once");
    *stop = cls != Nil;
  });
  CHECK_EVENTS("once");
}
