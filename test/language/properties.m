// Synthesized accessors, associated objects, @synchronized and for...in.
// GCC calls the parameters of its own setters, and of @synchronized, unused.
// Flags: -Wno-unused-parameter -Wno-unused-but-set-parameter
#include "events.h"

#include <objc/NSFastEnumeration.h>
#include <objc/NSObject.h>
#include <objc/objc-arc.h>
#include <objc/objc-sync.h>
#include <objc/runtime.h>

enum { rounds = 10000 };
static int births, deaths;
static char key, other_key;

@interface Value : NSObject {
@public
  int alive, generation;
}
@end

@implementation Value
- (id)init {
  alive = 1;
  COUNT_ONE(births);
  return self;
}
- (id)copyWithZone:(NSZone *)zone {
  Value *copy = [[Value allocWithZone:zone] init];
  copy->generation = generation + 1;
  return copy;
}
- (void)dealloc {
  CHECK_EQUAL(alive--, 1);
  COUNT_ONE(deaths);
  [super dealloc];
}
@end

// Its -retain is a message, which the runtime must send with no lock held.
@interface Meddler : Value
@end

@implementation Meddler
- (id)retain {
  objc_getAssociatedObject(self, &other_key);
  return [super retain];
}
@end

typedef struct {
  long items[8];
} Row;

@interface Holder : NSObject {
  Value *kept, *copied, *quicklyKept, *quicklyCopied, *assigned;
  Row row;
}
@property(retain) Value *kept;
@property(copy) Value *copied;
@property(nonatomic, retain) Value *quicklyKept;
@property(nonatomic, copy) Value *quicklyCopied;
@property(assign) Value *assigned;
@property Row row;
@end

@implementation Holder
@synthesize kept, copied, quicklyKept, quicklyCopied, assigned, row;
@end

static Holder *holder;

TEST(a_retaining_setter_keeps_the_new_value_and_drops_the_old) {
  Value *value = [Value new];
  holder = [Holder new];
  holder.kept = value;
  holder.quicklyKept = value;
  holder.assigned = value;
  [value release];
  CHECK_EQUAL([value retainCount], 2);
  holder.kept = nil;
  holder.quicklyKept = value;
  CHECK(deaths == 0 && holder.quicklyKept == value && holder.assigned == value);
  holder.quicklyKept = nil;
  CHECK_EQUAL(deaths, 1);
}

TEST(a_copying_setter_keeps_a_copy) {
  void *pool = objc_autoreleasePoolPush();
  Value *value = [[Value new] autorelease];
  holder = [Holder new];
  holder.copied = value;
  holder.quicklyCopied = holder.copied;
  CHECK(holder.copied->generation == 1 && holder.quicklyCopied->generation == 2);
  holder.copied = nil;
  holder.quicklyCopied = nil;
  objc_autoreleasePoolPop(pool);
  CHECK(births == 3 && deaths == 3);
}

TEST(the_result_of_an_atomic_getter_outlives_the_property) {
  void *pool = objc_autoreleasePoolPush();
  Value *value = [Value new];
  holder = [Holder new];
  holder.kept = value;
  [value release];
  CHECK(holder.kept == value);
  holder.kept = nil;
  CHECK_EQUAL(deaths, 0);
  objc_autoreleasePoolPop(pool);
  CHECK_EQUAL(deaths, 1);
}

static void (*store)(id value);
static id (*fetch)(void);

static void store_and_fetch(void) {
  int round;
  for (round = 0; round < rounds; ++round) {
    void *pool = objc_autoreleasePoolPush();
    Value *value = round % 4 ? [Value new] : [Meddler new];
    store(value);
    [value release];
    value = fetch();
    CHECK_EQUAL(value->alive, 1);
    objc_autoreleasePoolPop(pool);
  }
}

// The thread that made the holder takes part, because it starts with a path of its own.
static void race(void (*work)(void)) {
  pthread_t one, other;
  holder = [Holder new];
  one = start_thread(work);
  other = start_thread(work);
  work();
  join_thread(one);
  join_thread(other);
}

static void race_stores_with_fetches(void) {
  race(store_and_fetch);
  store(nil);
  CHECK(births == 3 * rounds && deaths == births);
}

static void store_property(id value) { holder.kept = value; }
static id fetch_property(void) { return holder.kept; }

TEST(an_atomic_property_is_read_while_other_threads_replace_it) {
  store = store_property;
  fetch = fetch_property;
  race_stores_with_fetches();
}

static void store_association(id value) {
  objc_setAssociatedObject(holder, &key, value, OBJC_ASSOCIATION_RETAIN);
}
static id fetch_association(void) { return objc_getAssociatedObject(holder, &key); }

TEST(an_atomic_association_is_read_while_other_threads_replace_it) {
  store = store_association;
  fetch = fetch_association;
  race_stores_with_fetches();
}

static void write_and_read_rows(void) {
  long round;
  for (round = 0; round < rounds; ++round) {
    Row row = {{round, round, round, round, round, round, round, round}};
    holder.row = row;
    row = holder.row;
    CHECK(row.items[0] == row.items[3] && row.items[0] == row.items[7]);
  }
}

TEST(an_atomic_struct_is_never_torn) {
  race(write_and_read_rows);
  CHECK_EQUAL(holder.row.items[7], rounds - 1);
}

TEST(each_association_policy_keeps_what_it_says) {
  const objc_AssociationPolicy policies[] = {
      OBJC_ASSOCIATION_ASSIGN, OBJC_ASSOCIATION_RETAIN_NONATOMIC, OBJC_ASSOCIATION_RETAIN,
      OBJC_ASSOCIATION_COPY_NONATOMIC, OBJC_ASSOCIATION_COPY};
  void *pool = objc_autoreleasePoolPush();
  id object = [NSObject new], value = [Value new];
  int index;
  for (index = 0; index < 5; ++index)
    objc_setAssociatedObject(object, policies + index, value, policies[index]);
  CHECK(births == 3 && [value retainCount] == 3 && !objc_getAssociatedObject(object, &key));
  for (index = 0; index < 5; ++index)
    CHECK_EQUAL(((Value *)objc_getAssociatedObject(object, policies + index))->generation,
                index >= 3);
  objc_autoreleasePoolPop(pool);
  [object release];
  CHECK(deaths == 2 && [value retainCount] == 1);
  [value release];
}

static void associate_new_value(id object, const void *under) {
  id value = [Value new];
  objc_setAssociatedObject(object, under, value, OBJC_ASSOCIATION_RETAIN_NONATOMIC);
  [value release];
}

@interface NSObject (Shaded)
- (id)shade;
@end

@implementation NSObject (Shaded)
- (id)shade {
  return objc_getAssociatedObject(self, _cmd);
}
@end

TEST(every_selector_of_one_name_is_the_same_key) {
  id object = [NSObject new];
  SEL typed = method_getName(class_getInstanceMethod([NSObject class], @selector(shade)));
  objc_setAssociatedObject(object, @selector(shade), object, OBJC_ASSOCIATION_ASSIGN);
  CHECK([object shade] == object && objc_getAssociatedObject(object, typed) == object);
  CHECK(objc_getAssociatedObject(object, sel_registerTypedName("shade", "i@:")) == object);
  objc_setAssociatedObject(object, sel_registerName("shade"), nil, OBJC_ASSOCIATION_ASSIGN);
  CHECK(![object shade]);
  [object release];
}

TEST(a_key_that_only_resembles_a_selector_is_another_key) {
  id object = [NSObject new];
  const void *shade = @selector(shade);
  const uintptr_t address = (uintptr_t)shade, imitation[] = {*(uintptr_t *)address, 0};
  const uintptr_t keys[] = {address + 1,          address + 8, address + (1UL << 56),
                            (uintptr_t)imitation, 8,           UINTPTR_MAX};
  size_t index;
  objc_setAssociatedObject(object, @selector(shade), object, OBJC_ASSOCIATION_ASSIGN);
  for (index = 0; index < sizeof keys / sizeof *keys; ++index)
    CHECK(!objc_getAssociatedObject(object, (const void *)keys[index]));
  [object release];
}

TEST(an_association_ends_when_it_is_replaced_or_removed) {
  id objects[] = {[NSObject new], [Holder class], @"a literal, which is never deallocated"};
  int index;
  for (index = 0; index < 3; ++index) {
    id object = objects[index];
    deaths = 0;
    associate_new_value(object, NULL);
    associate_new_value(object, &key);
    associate_new_value(object, &other_key);
    associate_new_value(object, &key);
    CHECK_EQUAL(deaths, 1);
    objc_setAssociatedObject(object, &key, nil, OBJC_ASSOCIATION_ASSIGN);
    CHECK(deaths == 2 && !objc_getAssociatedObject(object, &key));
    CHECK(objc_getAssociatedObject(object, NULL));
    objc_removeAssociatedObjects(object);
    CHECK(deaths == 4 && !objc_getAssociatedObject(object, NULL));
  }
  [objects[0] release];
  associate_new_value(nil, &key);
  CHECK(births == 13 && deaths == 5 && !objc_getAssociatedObject(nil, &key));
}

// As it dies, it gives one more association to itself and one to the object that held it.
@interface Clinger : NSObject {
@public
  id host;
}
@end

@implementation Clinger
- (void)dealloc {
  associate_new_value(self, &key);
  associate_new_value(host, &other_key);
  [super dealloc];
}
@end

TEST(associations_made_during_dealloc_are_released) {
  void *zones[] = {NULL, [(id) @"any" zone]};
  int index;
  for (index = 0; index < 2; ++index) {
    Clinger *clinger = [Clinger new];
    id host = clinger->host = class_createInstanceFromZone([NSObject class], 0, zones[index]);
    objc_setAssociatedObject(host, &key, clinger, OBJC_ASSOCIATION_RETAIN);
    [clinger release];
    [host release];
  }
  CHECK(births == 4 && deaths == 4);
}

static long total;

static void add_under_lock(void) {
  int round;
  for (round = 0; round < rounds; ++round) {
    @synchronized(holder) {
      @synchronized(holder) {
        ++total;
      }
      ++total;
    }
  }
}

TEST(synchronized_is_recursive_and_excludes_other_threads) {
  race(add_under_lock);
  CHECK_EQUAL(total, 6 * rounds);
}

static int return_from_inside(id lock) {
  @synchronized(lock) {
    return 1;
  }
}

TEST(synchronized_unlocks_on_return_and_on_an_exception) {
  holder = [Holder new];
  CHECK(return_from_inside(holder) && return_from_inside(nil));
  @try {
    @synchronized(holder) {
      @throw holder;
    }
  } @catch (Holder *thrown) {
    total = objc_sync_exit(thrown);
  }
  CHECK_EQUAL(total, OBJC_SYNC_NOT_OWNING_THREAD_ERROR);
}

// Hands out itself `size` times, a bufferful at a time.
@interface Repeater : NSObject {
@public
  unsigned long size, mutations;
}
@end

@implementation Repeater
- (NSUInteger)countByEnumeratingWithState:(NSFastEnumerationState *)state
                                  objects:(id *)buffer
                                    count:(NSUInteger)capacity {
  NSUInteger count = 0;
  for (; count < capacity && state->state < size; ++state->state)
    buffer[count++] = self;
  state->itemsPtr = buffer;
  state->mutationsPtr = &mutations;
  return count;
}
@end

static int enumerate(Repeater *repeater, int mutate_at) {
  int visits = 0;
  for (id item in repeater) {
    CHECK(item == repeater);
    repeater->mutations += ++visits == mutate_at;
  }
  return visits;
}

static void log_mutation(id collection) { log_event(object_getClassName(collection)); }

TEST(for_in_visits_every_item_and_reports_a_change) {
  Repeater *repeater = [Repeater new];
  CHECK(enumerate(nil, 0) == 0 && enumerate(repeater, 0) == 0);
  repeater->size = 50;
  CHECK_EQUAL(enumerate(repeater, 0), 50);
  CHECK_DIES("Repeater", enumerate(repeater, 20));
  objc_setEnumerationMutationHandler(log_mutation);
  CHECK_EQUAL(enumerate(repeater, 49), 50);
  CHECK_EVENTS("Repeater");
  [repeater release];
}
