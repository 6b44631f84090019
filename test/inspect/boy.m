#import <objc/NSObject.h>

@interface Boy : NSObject {
  id name;
  double height;
  long score;
  int age;
}
@end

@implementation Boy
@end

int main(void) {
  Boy *first = [Boy alloc];
  Boy *second = [Boy alloc];
  [first release];
  return second == nil;
}
