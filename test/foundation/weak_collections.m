// Needs: arc
#import "support.h"

static int countByLoop(id<NSFastEnumeration> collection) {
  int count = 0;
  @autoreleasepool {
    for (id each in collection)
      count += each != nil;
  }
  return count;
}

POOLED_TEST(a_weak_hash_table_forgets_dead_objects) {
  for (NSHashTable *table in @[
         [NSHashTable weakObjectsHashTable],
         [NSHashTable hashTableWithOptions:NSHashTableWeakMemory],
         [[NSHashTable alloc] initWithOptions:NSPointerFunctionsWeakMemory |
                                              NSPointerFunctionsObjectPointerPersonality
                                     capacity:0]
       ]) {
    HELD NSMutableArray *kept = [NSMutableArray new];
    for (int i = 0; i < 1000; ++i)
      @autoreleasepool {
        id object = [Tracked new];
        [table addObject:object];
        [table addObject:object];
        if (i % 10 == 0)
          [kept addObject:object];
      }
    CHECK_EQUAL(living, 100);
    CHECK_EQUAL(countByLoop(table), 100);
    CHECK_EQUAL(table.count, 100);
    @autoreleasepool {
      CHECK_SAME(table.setRepresentation, [NSSet setWithArray:kept]);
      CHECK([table containsObject:kept[5]] && [table member:kept[5]] == kept[5]);
      [table removeObject:kept[5]];
      CHECK(![table containsObject:kept[5]] && ![table containsObject:nil]);
    }
    [kept removeAllObjects];
    CHECK(!table.anyObject && table.allObjects.count == 0 && table.count == 0);
  }
}

POOLED_TEST(the_personality_says_which_objects_are_equal) {
  HELD id one = [@"same" mutableCopy], other = [@"same" mutableCopy];
  NSHashTable *byValue = [NSHashTable weakObjectsHashTable];
  NSHashTable *byAddress =
      [NSHashTable hashTableWithOptions:NSPointerFunctionsWeakMemory |
                                        NSPointerFunctionsObjectPointerPersonality];
  for (NSHashTable *table in @[ byValue, byAddress ]) {
    [table addObject:one];
    [table addObject:other];
  }
  CHECK(byValue.count == 1 && [byValue member:other] == one);
  CHECK(byAddress.count == 2 && [byAddress member:other] == other);
}

POOLED_TEST(an_entry_of_a_map_ends_with_its_weak_half) {
  NSMapTable *weakKeys = [NSMapTable weakToStrongObjectsMapTable];
  NSMapTable *weakValues = [NSMapTable strongToWeakObjectsMapTable];
  NSMapTable *weakBoth = [NSMapTable weakToWeakObjectsMapTable];
  HELD id kept = [Tracked new];
  @autoreleasepool {
    HELD id object = [Tracked new];
    [weakKeys setObject:[Tracked new] forKey:object];
    [weakValues setObject:kept forKey:@"key"];
    [weakValues setObject:object forKey:[@"key" mutableCopy]];
    [weakBoth setObject:object forKey:kept];
    [weakBoth setObject:kept forKey:object];
    CHECK([weakKeys objectForKey:object] && [weakValues objectForKey:@"key"] == object);
    CHECK_SAME(weakValues.dictionaryRepresentation, @{@"key" : object});
    CHECK_SAME(weakValues.objectEnumerator.allObjects, @[ object ]);
    CHECK_EQUAL(countByLoop(weakBoth), 2);
  }
  CHECK(![weakValues objectForKey:@"key"] && ![weakBoth objectForKey:kept]);
  CHECK_EQUAL(weakKeys.count + weakValues.count + weakBoth.count, 0);
  CHECK_EQUAL(living, 1);
}

POOLED_TEST(dead_entries_do_not_pile_up) {
  NSMapTable *map = [NSMapTable weakToStrongObjectsMapTable];
  for (int i = 0; i < 10000; ++i)
    @autoreleasepool {
      [map setObject:[Tracked new] forKey:[NSObject new]];
    }
  CHECK(living < 100);
}

POOLED_TEST(a_map_may_copy_its_keys_or_have_integers_for_them) {
  HELD id value = [Tracked new];
  NSMapTable *copying = [NSMapTable mapTableWithKeyOptions:NSPointerFunctionsCopyIn
                                              valueOptions:NSPointerFunctionsWeakMemory];
  NSMutableString *key = [@"before" mutableCopy];
  [copying setObject:value forKey:key];
  [key setString:@"after"];
  CHECK([copying objectForKey:@"before"] == value);

  NSMapTable *numbered = [NSMapTable
      mapTableWithKeyOptions:NSPointerFunctionsOpaqueMemory | NSPointerFunctionsIntegerPersonality
                valueOptions:NSPointerFunctionsWeakMemory];
  NSMapInsert(numbered, (void *)8, (__bridge void *)value);
  CHECK(NSMapGet(numbered, (void *)8) == (__bridge void *)value && !NSMapGet(numbered, (void *)16));
}

POOLED_TEST(the_c_functions_take_a_weak_table) {
  HELD id value = [Tracked new];
  void *key = (__bridge void *)@"key", *pointer = (__bridge void *)value, *found[2] = {};
  for (NSMapTable *map in
       @[ [NSMapTable strongToWeakObjectsMapTable], [NSMapTable strongToStrongObjectsMapTable] ]) {
    CHECK(!NSMapInsertIfAbsent(map, key, pointer) && NSMapInsertIfAbsent(map, key, key) == key);
    CHECK_RAISES(NSInvalidArgumentException, NSMapInsertKnownAbsent(map, key, key));
    CHECK(NSMapMember(map, key, &found[0], &found[1]) && found[0] == key && found[1] == pointer);
    CHECK_SAME(NSAllMapTableValues(NSCopyMapTableWithZone(map, NULL)), @[ value ]);
  }
  NSHashTable *table = [NSHashTable weakObjectsHashTable];
  NSHashInsert(table, pointer);
  CHECK_SAME(NSCopyHashTableWithZone(table, NULL), table);
}

POOLED_TEST(a_copy_is_weak_too_and_misuse_raises) {
  NSHashTable *table = [NSHashTable weakObjectsHashTable], *copy;
  @autoreleasepool {
    HELD id one = [Tracked new], other = [Tracked new];
    [table addObject:one];
    [table addObject:other];
    copy = [table copy];
    CHECK_RAISES(NSInvalidArgumentException, [table addObject:nil]);
    CHECK_RAISES(NSGenericException, for (id each in table)[table removeObject:each]);
    CHECK_EQUAL(copy.count, 2);
  }
  CHECK_EQUAL(copy.count, 0);
}

static NSMapTable *shared;

@interface Meddler : Tracked
@end

@implementation Meddler
- (void)dealloc {
  for (int i = 0; i < 20; ++i)
    [shared setObject:@(i) forKey:[NSObject new]];
}
@end

POOLED_TEST(a_value_may_use_its_map_as_it_dies) {
  shared = [NSMapTable weakToStrongObjectsMapTable];
  for (int i = 0; i < 50; ++i)
    @autoreleasepool {
      [shared setObject:[Meddler new] forKey:[NSObject new]];
      [shared setObject:[Meddler new] forKey:@"replaced"];
    }
  [shared removeAllObjects];
  CHECK_EQUAL(living, 0);
}

static NSMutableArray *doomed;

static void enumerateWhileObjectsDie(int thread) {
  if (thread == 0)
    while (doomed.count)
      [doomed removeLastObject];
  for (bool any = thread != 0; any;)
    @autoreleasepool {
      any = false;
      for (id key in shared)
        any |= [key isKindOfClass:[Tracked class]];
    }
}

POOLED_TEST(another_thread_may_release_the_keys) {
  shared = [NSMapTable weakToStrongObjectsMapTable];
  doomed = [NSMutableArray new];
  for (int i = 0; i < 5000; ++i)
    @autoreleasepool {
      [doomed addObject:[Tracked new]];
      [shared setObject:@(i) forKey:doomed.lastObject];
    }
  run_threads(2, enumerateWhileObjectsDie);
  CHECK(shared.count == 0 && living == 0);
}

POOLED_TEST(a_weak_pointer_array_keeps_its_places) {
  NSPointerArray *array = [NSPointerArray weakObjectsPointerArray];
  HELD id first = [Tracked new], last = [Tracked new];
  for (int i = 0; i < 100; ++i)
    @autoreleasepool {
      HELD id object = [Tracked new];
      [array addPointer:(__bridge void *)object];
    }
  [array insertPointer:(__bridge void *)first atIndex:0];
  [array replacePointerAtIndex:100 withPointer:(__bridge void *)last];
  [array removePointerAtIndex:50];
  array.count = 102;
  CHECK([array pointerAtIndex:99] == (__bridge void *)last && ![array pointerAtIndex:1]);
  CHECK_EQUAL(countByLoop((id)array), 2);
  CHECK_SAME([array copy], array);
  CHECK_RAISES(NSRangeException, [array pointerAtIndex:102]);
  [array compact];
  CHECK_EQUAL(array.count, 2);
  CHECK_SAME(array.allObjects, @[ first, last ]);
}
