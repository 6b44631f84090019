// GCC's ABI has neither ARC nor synthesized ivars, so it cannot take the README's program.
#import <objc/NSObject.h>
#import <stdio.h>

@interface Greeter : NSObject
@end

@implementation Greeter
+ (void)greet {
  puts("Hello");
}
@end

int main(void) { [Greeter greet]; }
