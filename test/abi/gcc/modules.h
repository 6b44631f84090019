// The parts of modules.m are linked, and so loaded, in the order of their names: subclasses and
// categories come before their classes.
#import <objc/NSObject.h>

@protocol Named
- (const char *)name;
@end

@protocol Greeter <Named>
+ (int)greetings;
@end

@interface Animal : NSObject <Named> {
@public
  char legs;
}
@end

@interface Dog : Animal {
@public
  char tricks;
  unsigned tame : 1, loud : 1;
  double weight;
}
@end

@interface Puppy : Dog
@end

@interface Dog (Manners) <Greeter>
- (const char *)inheritedName;
@end

Protocol *greeter_of_another_module(void);
