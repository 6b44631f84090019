// Everyday work in GNUstep Base. Times are per record.
#include "harness/harness.h"

#import <Foundation/Foundation.h>

// Documents are small, as most are. In a large one, Base's binary property list writer spends
// nearly all its time searching an array, whatever the runtime.
enum { Records = 20 };

static NSArray *makeRecords(void) {
  NSMutableArray *records = [NSMutableArray array];
  for (int i = 0; i < Records; ++i) {
    [records addObject:@{
      @"identifier" : @(i),
      @"name" : [NSString stringWithFormat:@"customer number %d", i],
      @"active" : @(i % 3 == 0),
      @"tags" : @[ @"wholesale", [NSString stringWithFormat:@"region-%d", i % 17] ],
      @"address" : @{@"street" : [NSString stringWithFormat:@"%d Long Street", i], @"floor" : @2},
    }];
  }
  return records;
}

// `work` returns a collection with an entry for each record.
static void timeWorkload(Run *run, id (^work)(NSArray *records)) {
  @autoreleasepool {
    NSArray *records = makeRecords();
    work(records); // the first use sets up classes and tables
    TIMED_BATCH(Records) {
      @autoreleasepool {
        EXPECT([work(records) count] == Records);
      }
    }
  }
}

CASE("foundation/dictionaries", "copy, change and index dictionaries", .target = 1.3) {
  timeWorkload(run, ^(NSArray *records) {
    NSMutableDictionary *index = [NSMutableDictionary dictionary];
    for (NSDictionary *record in records) {
      NSMutableDictionary *changed = [record mutableCopy];
      changed[@"tags"] = [record[@"tags"] arrayByAddingObject:@"indexed"];
      [changed addEntriesFromDictionary:record[@"address"]];
      index[record[@"name"]] = changed;
    }
    return index;
  });
}

CASE("foundation/strings", "split, join and format strings", .target = 1.3) {
  timeWorkload(run, ^(NSArray *records) {
    NSMutableSet *slugs = [NSMutableSet set];
    for (NSDictionary *record in records) {
      NSArray *words = [[record[@"name"] uppercaseString] componentsSeparatedByString:@" "];
      NSString *slug = [words componentsJoinedByString:@"-"];
      [slugs addObject:[slug stringByAppendingFormat:@"/%@", [record[@"tags"] lastObject]]];
    }
    return slugs;
  });
}

CASE("foundation/json", "write and read JSON", .target = 1.3) {
  timeWorkload(run, ^(NSArray *records) {
    NSData *data = [NSJSONSerialization dataWithJSONObject:records options:0 error:NULL];
    return [NSJSONSerialization JSONObjectWithData:data options:0 error:NULL];
  });
}

static void timePropertyLists(Run *run, NSPropertyListFormat format) {
  timeWorkload(run, ^(NSArray *records) {
    NSData *data = [NSPropertyListSerialization dataWithPropertyList:records
                                                              format:format
                                                             options:0
                                                               error:NULL];
    return [NSPropertyListSerialization propertyListWithData:data options:0 format:NULL error:NULL];
  });
}

CASE("foundation/plist-xml", "write and read an XML property list", .target = 1.3) {
  timePropertyLists(run, NSPropertyListXMLFormat_v1_0);
}

CASE("foundation/plist-binary", "write and read a binary property list", .target = 1.3) {
  timePropertyLists(run, NSPropertyListBinaryFormat_v1_0);
}
