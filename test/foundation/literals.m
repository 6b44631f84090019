// Needs: arc
#import "support.h"

static NSString *built(const char *text) { return [NSString stringWithUTF8String:text]; }

POOLED_TEST(arrays_and_dictionaries_have_literals_and_subscripts) {
  NSMutableArray *list = [@[ @"a", @2, @[ @3.5 ] ] mutableCopy];
  list[0] = @"b";
  CHECK_SAME(list[0], @"b");
  CHECK([list[2][0] doubleValue] == 3.5);
  NSMutableDictionary *map = [@{@"one" : @1, @2 : @"two"} mutableCopy];
  map[@"three"] = @(1 + 2);
  map[@"one"] = nil;
  CHECK_SAME(map, @{@2 : @"two", @"three" : @3});
}

POOLED_TEST(empty_literals_are_collections_that_outlive_their_users) {
  for (int i = 0; i < 3; ++i)
    @autoreleasepool {
      CHECK_SAME(@[], [NSArray array]);
      CHECK_SAME(@{}, [NSDictionary dictionary]);
      CHECK_EQUAL([@[] arrayByAddingObject:@{}].count, 1);
    }
}

POOLED_TEST(boxed_values_keep_their_types) {
  const char *text = "boxed";
  CHECK([@YES class] == [[NSNumber numberWithBool:YES] class]);
  CHECK_EQUAL([@'x' charValue], 'x');
  CHECK_EQUAL([@(1LL << 40) longLongValue], 1LL << 40);
  CHECK_SAME(@(text), @"boxed");
  CHECK_SAME(@("constant"), @"constant");
}

POOLED_TEST(a_string_literal_is_the_foundations_constant_string) {
  CHECK([@"text" isKindOfClass:[NSString constantStringClass]]);
  CHECK_EQUAL(@"né 𝄞".length, 5);
  CHECK_EQUAL([@"né" characterAtIndex:1], 0xe9);
  CHECK_SAME([@"a,b" componentsSeparatedByString:@","], @[ @"a", @"b" ]);
  CHECK_SAME(([NSString stringWithFormat:@"%@ %d", @"n", 4]), @"n 4");
  CHECK_RAISES(NSInvalidArgumentException, [@"abc" characterAtIndex:3]);
}

POOLED_TEST(a_literal_equals_and_hashes_like_every_kind_of_string) {
  for (NSString *literal in
       @[ @"", @"key", @"né", @"𝄞 and a text of more than sixteen characters" ])
    for (NSString *other in @[ built(literal.UTF8String), [literal mutableCopy], [literal copy] ])
      for (int again = 0; again < 2; ++again) {
        CHECK_EQUAL(literal.hash, other.hash);
        CHECK([literal isEqual:other] && [other isEqual:literal]);
        CHECK([literal isEqualToString:other] && [other isEqualToString:literal]);
        CHECK(![other isEqual:@"ké"] && ![@"ké" isEqual:other] && ![other isEqual:nil]);
      }
  CHECK([NSRangeException isEqual:@"NSRangeException"]);
  CHECK([@"NSRangeException" isEqual:NSRangeException]);
  CHECK(![@"1" isEqual:@1] && ![@"NSObject" isEqual:[NSObject class]]);
}

#define TWICE(make, stem) make(stem "0"), make(stem "1")
#define AS_LITERAL(text) @text
#define KEYS_4(stem) TWICE(AS_LITERAL, stem "0"), TWICE(AS_LITERAL, stem "1")
#define KEYS_16(stem) KEYS_4(stem "a"), KEYS_4(stem "b"), KEYS_4(stem "c"), KEYS_4(stem "d")
#define KEYS_64(stem) KEYS_16(stem "a"), KEYS_16(stem "b"), KEYS_16(stem "c"), KEYS_16(stem "d")
#define KEYS_256(stem) KEYS_64(stem "a"), KEYS_64(stem "b"), KEYS_64(stem "c"), KEYS_64(stem "d")

POOLED_TEST(more_literals_than_there_are_remembered_hashes_keep_their_own) {
  static NSString *const keys[] = {KEYS_256("a"), KEYS_256("b"), KEYS_256("c"), KEYS_256("d"),
                                   KEYS_256("e")};
  for (int again = 0; again < 2; ++again)
    for (size_t i = 0; i < sizeof keys / sizeof *keys; ++i)
      CHECK_EQUAL(keys[i].hash, built(keys[i].UTF8String).hash);
}

POOLED_TEST(changing_a_collection_in_its_loop_raises) {
  NSMutableArray *list = [@[ @1, @2 ] mutableCopy];
  CHECK_RAISES(NSGenericException, for (id each in list)[list addObject:each]);
}

@interface Record : NSObject <NSCoding>
@property(copy) NSString *name;
@property NSArray *parts;
@end

@implementation Record
- (void)encodeWithCoder:(NSCoder *)coder {
  if (coder.allowsKeyedCoding) {
    [coder encodeObject:_name forKey:@"name"];
    [coder encodeObject:_parts forKey:@"parts"];
  } else {
    [coder encodeObject:_name];
    [coder encodeObject:_parts];
  }
}
- (instancetype)initWithCoder:(NSCoder *)coder {
  self = [super init];
  _name = coder.allowsKeyedCoding ? [coder decodeObjectForKey:@"name"] : [coder decodeObject];
  _parts = coder.allowsKeyedCoding ? [coder decodeObjectForKey:@"parts"] : [coder decodeObject];
  return self;
}
@end

POOLED_TEST(both_archivers_restore_objects_and_literals) {
  Record *record = [Record new];
  record.name = @"né";
  record.parts = @[ @1, @{@"k" : @[]} ];
  for (Record *restored in @[
         [NSKeyedUnarchiver
             unarchiveObjectWithData:[NSKeyedArchiver archivedDataWithRootObject:record]],
         [NSUnarchiver unarchiveObjectWithData:[NSArchiver archivedDataWithRootObject:record]]
       ]) {
    CHECK_SAME(restored.name, @"né");
    CHECK_SAME(restored.parts, record.parts);
  }
}

POOLED_TEST(json_and_property_lists_make_the_round_trip) {
  NSDictionary *document = @{@"text" : @"né", @"list" : @[ @1, @2.5, @YES, @{} ]};
  NSError *error = nil;
  NSData *data = [NSJSONSerialization dataWithJSONObject:document options:0 error:&error];
  CHECK_SAME([NSJSONSerialization JSONObjectWithData:data options:0 error:&error], document);
  data = [NSPropertyListSerialization dataWithPropertyList:document
                                                    format:NSPropertyListXMLFormat_v1_0
                                                   options:0
                                                     error:&error];
  CHECK_SAME([NSPropertyListSerialization propertyListWithData:data
                                                       options:0
                                                        format:NULL
                                                         error:&error],
             document);
  data = [@"{" dataUsingEncoding:NSUTF8StringEncoding];
  CHECK(![NSJSONSerialization JSONObjectWithData:data options:0 error:&error] && error);
}
