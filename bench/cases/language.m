// Statements that call into the runtime.
#include "classes.h"

CASE("synchronized", "@synchronized", .target = 2) {
  id object = [[Small alloc] init];
  TIMED {
    @synchronized(object) {
      KEEP(object);
    }
  }
  RELEASE(object);
}

__attribute__((noinline)) static void throwObject(id object) { @throw object; }

__attribute__((noinline)) static void throwThroughFinally(id object) {
  @try {
    throwObject(object);
  } @finally {
    [object ping];
  }
}

static void timeThrows(Run *run, void (*thrower)(id)) {
  id object = [[Small alloc] init];
  TIMED {
    @try {
      thrower(object);
    } @catch (Small *caught) {
      EXPECT(caught == object);
    }
  }
  RELEASE(object);
}

CASE("exception/catch", "throw + catch", .target = 0.9) { timeThrows(run, throwObject); }

CASE("exception/finally", "throw + @finally + catch") { timeThrows(run, throwThroughFinally); }

enum { Items = 16 };

@interface Collection : Root {
  id items[Items];
  unsigned long mutations;
}
@end

@implementation Collection
- (unsigned long)countByEnumeratingWithState:(NSFastEnumerationState *)state
                                     objects:(id *)buffer
                                       count:(unsigned long)count {
  state->itemsPtr = items;
  state->mutationsPtr = &mutations;
  return state->state++ == 0 ? Items : 0;
}
@end

CASE("enumeration", "for...in over 16 items") {
  Collection *collection = [[Collection alloc] init];
  TIMED {
    for (id item in collection)
      KEEP(item);
  }
  RELEASE(collection);
}
