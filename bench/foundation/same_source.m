// Work in GNUstep Base, written so that GCC compiles it too: against_gcc.sh compares the builds. It
// prints each case's name and the least nanoseconds that an operation took.
#import <Foundation/Foundation.h>

enum { Keys = 8, Operations = 20000, Samples = 15 };

static NSString *const literals[Keys] = {@"identifier", @"name",   @"street",  @"city",
                                         @"country",    @"active", @"balance", @"last modified"};
static NSDictionary *byLiteral, *byBuiltString;
static NSArray *records;

static NSUInteger lookUp(NSDictionary *dictionary, int index) {
  return [dictionary objectForKey:literals[index % Keys]] != nil;
}
static NSUInteger literalAmongLiterals(int index) { return lookUp(byLiteral, index); }
static NSUInteger literalAmongStrings(int index) { return lookUp(byBuiltString, index); }

static NSUInteger makeObject(int index) {
  id object = [NSObject new];
  const NSUInteger made = object != nil && index >= 0;
  RELEASE(object);
  return made;
}

static NSUInteger fillArray(int index) {
  NSMutableArray *array = [NSMutableArray array];
  for (int i = 0; i < Keys; ++i)
    [array addObject:[NSNumber numberWithInt:index + i]];
  return [array count] == Keys;
}

static NSUInteger changeDictionary(int index) {
  NSMutableDictionary *copy = AUTORELEASE([byLiteral mutableCopy]);
  [copy setObject:[NSNumber numberWithInt:index] forKey:@"revision"];
  return [copy count] == Keys + 1;
}

static NSUInteger splitString(int index) {
  NSString *text = [NSString stringWithFormat:@"customer %@ number %d", literals[0], index];
  return [[text componentsSeparatedByString:@" "] count] == 4;
}

static NSUInteger readKeyPath(int index) {
  return [[records valueForKey:literals[index % Keys]] count] == 2;
}

static NSUInteger parseJson(int index) {
  NSData *data = [NSJSONSerialization dataWithJSONObject:[records objectAtIndex:index % 2]
                                                 options:0
                                                   error:NULL];
  return [[NSJSONSerialization JSONObjectWithData:data options:0 error:NULL] count] == Keys;
}

// `work` returns 1 if its result is right.
static void timeCase(const char *name, NSUInteger (*work)(int index), int operations) {
  double least = INFINITY;
  for (int sample = 0; sample < Samples; ++sample) {
    const double start = [NSDate timeIntervalSinceReferenceDate];
    for (int index = 0; index < operations;) {
      ENTER_POOL
      for (const int end = index + 100; index < end; ++index)
        if (!work(index))
          abort();
      LEAVE_POOL
    }
    least = fmin(least, [NSDate timeIntervalSinceReferenceDate] - start);
  }
  printf("%s\t%.1f\n", name, least * 1e9 / operations);
}

int main(void) {
  ENTER_POOL
  NSMutableDictionary *one = [NSMutableDictionary new], *other = [NSMutableDictionary new];
  for (int i = 0; i < Keys; ++i) {
    [one setObject:[NSNumber numberWithInt:i] forKey:literals[i]];
    [other setObject:literals[i] forKey:[NSString stringWithUTF8String:[literals[i] UTF8String]]];
  }
  byLiteral = one;
  byBuiltString = other;
  records = [NSArray arrayWithObjects:one, other, nil];

  timeCase("look up a literal among literals", literalAmongLiterals, Operations);
  timeCase("look up a literal among built strings", literalAmongStrings, Operations);
  timeCase("make and release an object", makeObject, Operations);
  timeCase("fill an array with 8 numbers", fillArray, Operations / 10);
  timeCase("copy and change a dictionary", changeDictionary, Operations / 10);
  timeCase("format and split a string", splitString, Operations / 10);
  timeCase("read a key of 2 records", readKeyPath, Operations / 10);
  timeCase("write and parse JSON", parseJson, Operations / 100);
  LEAVE_POOL
}
