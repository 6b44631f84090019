// Objective-C with ARC and no Foundation: properties, a weak reference, a block, a category and an
// exception.
#import <objc/NSObject.h>
#import <stdio.h>

@interface Person : NSObject
@property(readonly) const char *name;
@property Person *child;
@property(weak) Person *parent;
@property(copy) void (^onBirthday)(Person *person);
@end

@implementation Person
- (instancetype)initWithName:(const char *)name {
  if ((self = [super init]))
    _name = name;
  return self;
}

- (void)dealloc {
  printf("%s is deallocated\n", _name);
}
@end

@interface Unplanned : NSObject
@end

@implementation Unplanned
@end

@implementation Person (Celebrating)
- (void)celebrate {
  if (!self.onBirthday)
    @throw [Unplanned new];
  self.onBirthday(self);
}
@end

int main(void) {
  @autoreleasepool {
    Person *child = [[Person alloc] initWithName:"Byron"];
    @autoreleasepool {
      Person *parent = [[Person alloc] initWithName:"Ada"];
      parent.child = child;
      child.parent = parent; // weak, so the two make no cycle
      printf("%s's parent is %s\n", child.name, child.parent.name);
    }
    printf("the weak reference is %s\n", child.parent ? "still set" : "nil");

    @try {
      [child celebrate];
    } @catch (Unplanned *) {
      printf("caught: nothing was planned\n");
    }

    __block int age = 0;
    child.onBirthday = ^(Person *person) {
      printf("%s turns %d\n", person.name, ++age);
    };
    [child celebrate];
    [child celebrate];
  }
}
